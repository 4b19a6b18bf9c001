"""What decides between rules. The cases that one file settles are in blocking.py."""

import os

import pytest
import tomlkit

from tests.cli.clients.blocking import DENY, NAME, Case
from ultimatethinking.cli.clients.blockers import gemini_policies

pytestmark = pytest.mark.usefixtures("no_rehearsal", "unstarted")

ALLOW = DENY | {"decision": "allow"}


@pytest.fixture
def gemini(machine, no_rehearsal):
    machine.ok("install", "gemini")
    return machine


def policy(machine, *rules, file="home/.gemini/policies/a.toml"):
    return machine.write(machine.root / file, tomlkit.dumps({"rule": list(rules)}))


def setting(machine, keys, value):
    Case("gemini", "home/.gemini/settings.json", keys, value, ()).apply(machine.root)


@pytest.mark.parametrize(
    ("keys", "value", "priority"),
    [
        (("mcp", "allowed"), [NAME], 100),
        (("mcpServers", NAME, "trust"), True, 200),
        (("tools", "allowed"), [f"mcp_{NAME}_*"], 300),
    ],
)
def test_a_setting_that_allows_us_has_a_priority_too(gemini, keys, value, priority):
    setting(gemini, keys, value)
    policy(gemini, DENY | {"priority": priority - 1})
    assert gemini.failures() == {}
    policy(gemini, DENY | {"priority": priority + 1})
    assert list(gemini.failures()) == ["config"]


@pytest.mark.parametrize("other", [ALLOW, ALLOW | {"priority": 600, "interactive": True}])
def test_a_denial_that_may_lose_is_no_blocker(gemini, other):
    policy(gemini, DENY)
    policy(gemini, other, file="home/.gemini/policies/b.toml")
    assert gemini.failures() == {}


def test_an_administrators_rule_outranks_any_of_the_users(gemini, monkeypatch):
    monkeypatch.setattr(gemini_policies, "_is_secure", lambda folder: True)
    policy(gemini, ALLOW | {"priority": 999})
    file = policy(gemini, DENY | {"priority": 0}, file="system/policies/a.toml")
    assert str(file) in gemini.failures()["config"]


@pytest.mark.skipif(os.name == "nt", reason="needs file modes and links")
def test_files_that_gemini_passes_over_block_nothing(gemini):
    file = policy(gemini, DENY, file="system/policies/a.toml")
    file.parent.chmod(0o777)
    policy(gemini).with_name("link.toml").symlink_to(file)
    assert gemini.failures() == {}


def test_policy_paths_take_the_place_of_the_users_folder(gemini):
    policy(gemini, DENY)
    setting(gemini, ("policyPaths",), ["~/elsewhere", "\0"])
    assert gemini.failures() == {}
    file = policy(gemini, DENY, file="home/elsewhere/a.toml")
    assert str(file) in gemini.failures()["config"]


@pytest.mark.parametrize("value", [7.5, "text", [7, []], {"a": 1}], ids=str)
def test_a_rule_of_the_wrong_shape_is_no_crash_and_no_blocker(gemini, value):
    gemini.write(gemini.home / ".gemini/policies/whole.toml", tomlkit.dumps({"rule": value}))
    for key in (*DENY, "modes"):
        policy(gemini, DENY | {key: value}, file=f"home/.gemini/policies/{key}.toml")
    assert gemini.failures() == {}
