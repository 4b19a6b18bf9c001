from tests.cli.clients.machine import machine, no_rehearsal, unstarted  # noqa: F401
from tests.cli.support import store  # noqa: F401
