import subprocess

from tests.cli.clients.machine import EXECUTABLE


def test_the_installed_command_registers_itself_and_creates_no_store(machine):
    subprocess.run([EXECUTABLE, "install", "kimi"], check=True, capture_output=True)
    assert machine.entry("kimi")["command"] == EXECUTABLE
    assert list(machine.files()) == [machine.config("kimi")]


def test_an_entry_that_would_not_start_is_not_written(machine):
    outcome = machine.run("install", "kimi", "--toolsets", "coer")
    assert (outcome.status, machine.files()) == (2, {})
    assert "coer" in outcome.err
