import os
from pathlib import Path

import pytest

from tests.real_clients.sandbox import CLIENTS, Sandbox

# Only run.py sets this, so a plain `pytest` leaves these tests out.
CLIENTS_BIN = os.environ.get("REAL_CLIENTS_BIN")
collect_ignore_glob = [] if CLIENTS_BIN else ["test_*.py"]


@pytest.fixture
def new_box(tmp_path):
    """Makes a sandbox for a client. All that one test makes share a home and a project."""
    # A new namespace may also list dormant tunnel devices, but it has no route out.
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    assert not routes, "there is a network here: start these tests with run.py"
    return lambda client: Sandbox(client, tmp_path.resolve(), Path(CLIENTS_BIN))


@pytest.fixture(params=CLIENTS)
def box(request, new_box):
    return new_box(request.param)
