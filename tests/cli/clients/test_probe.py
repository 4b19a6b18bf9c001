import os
import sys

import pytest

from ultimatethinking.cli.clients.probe import Probe, ProbeFailure


@pytest.mark.parametrize(
    ("script", "patience", "message"),
    [
        ("import sys; sys.exit('no luck')", 30, "exited with status 1: no luck"),
        ("print('Welcome!')", 30, "other than MCP to stdout: Welcome!"),
        ("""print('{"id": 1, "error": {"code": 5}}')""", 30, "answered initialize with"),
        ("import time; time.sleep(60)", 0.1, "did not answer within 0.1 s"),
    ],
)
def test_it_says_what_a_server_did_instead_of_answering(script, patience, message):
    probe = Probe([sys.executable, "-c", script], os.environ, patience=patience)
    with probe, pytest.raises(ProbeFailure, match=message):
        probe.connect()
