"""Codex merges a project's entry into the user's, as `codex mcp get` shows."""

import pytest

from tests.cli.clients.blocking import NAME, PROJECT, Case

pytestmark = pytest.mark.usefixtures("no_rehearsal", "unstarted")


def in_project(machine, keys):
    return machine.write(machine.config("codex", "project"), f"[mcp_servers.{NAME}]\n{keys}\n")


def of_user(machine, keys, value):
    Case("codex", "home/.codex/config.toml", keys, value, ()).apply(machine.root)


@pytest.mark.parametrize("trust", ["trusted", "untrusted"])
def test_a_project_may_set_only_a_timeout(machine, trust):
    machine.ok("install", "codex")
    of_user(machine, ("mcp_servers", NAME, "env", "MINE"), "1")
    of_user(machine, ("projects", PROJECT, "trust_level"), trust)
    in_project(machine, "startup_timeout_sec = 30")
    assert {check["status"] for check in machine.diagnosis().values()} == {"ok"}


def test_with_nothing_beneath_it_the_entry_has_no_command(machine):
    in_project(machine, "startup_timeout_sec = 30")
    assert machine.failures() == {"command": "The entry has no command."}


def test_variables_are_merged_one_by_one(machine):
    machine.ok("install", "codex", "--dir", machine.home / "kept")
    in_project(machine, 'env = { ULTIMATE_THINKING_RECALL = "off" }')
    assert str(machine.home / "kept") in machine.diagnosis()["store"]["message"]


@pytest.mark.parametrize("keys", ['args = ["prune"]', 'env = { PYTHONPATH = "." }'])
def test_a_project_cannot_borrow_the_trust_in_the_users_command(machine, keys):
    machine.ok("install", "codex")
    in_project(machine, keys)
    assert machine.diagnosis()["start"]["message"].startswith("Not started")


def test_a_blocker_is_named_with_the_file_that_has_it(machine):
    machine.ok("install", "codex")
    project = in_project(machine, "enabled = false")
    assert str(project) in machine.failures()["config"]
    project.unlink()
    of_user(machine, ("mcp_servers", NAME, "enabled"), False)
    said = machine.ok("install", "codex", "--scope", "project")
    assert f"Blocked: `enabled = false` in {machine.config('codex')}" in said
