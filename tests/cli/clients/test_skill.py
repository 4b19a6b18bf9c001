from pathlib import Path

import pytest

from ultimatethinking.cli.clients import skill

pytestmark = pytest.mark.usefixtures("no_rehearsal", "unstarted")

SOURCE = Path(__file__).parents[3] / "SYSTEM_INSTRUCTION.md"
SKILL = "skills/ultimatethinking/SKILL.md"


@pytest.fixture
def installed(machine):
    machine.ok("install", "gemini", "--skill")
    return machine.home / ".gemini" / SKILL


@pytest.mark.parametrize("scope", ["user", "project"])
@pytest.mark.parametrize(
    ("client", "folder"),
    [
        ("claude-code", ".claude"),
        ("codex", ".codex"),
        ("gemini", ".gemini"),
        ("kimi-code", ".kimi-code"),
    ],
)
def test_it_is_the_instruction_under_a_name_and_a_description(machine, client, folder, scope):
    machine.ok("install", client, "--skill", "--scope", scope)
    folder = (machine.home if scope == "user" else machine.project) / folder
    _, front_matter, body = (folder / SKILL).read_text(encoding="utf-8").split("---\n", 2)
    assert body == "\n" + SOURCE.read_text(encoding="utf-8")
    assert "\nname: ultimatethinking\ndescription: How to use" in front_matter
    assert machine.diagnosis()["skill"]["status"] == "ok"
    machine.ok("uninstall", client, "--scope", scope)
    assert machine.files() == {}
    assert not (folder / "skills").exists()


def test_one_from_another_version_is_reported_and_then_updated(machine, installed, monkeypatch):
    monkeypatch.setattr(skill, "_DESCRIPTION", "Newer words")
    assert "another version" in machine.diagnosis()["skill"]["message"]
    assert "skill updated" in machine.ok("install", "gemini")
    assert b"Newer words" in installed.read_bytes()


def test_one_that_the_user_has_edited_is_neither_replaced_nor_removed(machine, installed):
    edited = machine.write(installed, installed.read_bytes() + b"Be brief.\n").read_bytes()
    assert "your own text" in machine.ok("install", "gemini", "--skill")
    assert "your own text" in machine.ok("uninstall", "gemini")
    assert machine.files() == {installed: edited}


def test_changed_line_endings_are_no_edit(machine, installed):
    machine.write(installed, installed.read_bytes().replace(b"\n", b"\r\n"))
    machine.ok("uninstall", "gemini")
    assert machine.files() == {}


def test_it_goes_with_the_last_entry_and_other_skills_stay(machine, installed):
    theirs = machine.write(installed.parents[1] / "theirs/SKILL.md", "theirs")
    machine.ok("install", "gemini", "--name", "second")
    machine.ok("uninstall", "gemini")
    assert installed.exists()
    machine.ok("uninstall", "gemini", "--name", "second")
    assert machine.files() == {theirs: b"theirs"}


def test_a_skill_that_cannot_be_written_leaves_the_settings_untouched(machine):
    machine.write(machine.home / ".gemini/skills", "a file")
    before = machine.files()
    outcome = machine.run("install", "gemini", "--skill")
    assert (outcome.status, machine.files()) == (2, before)
    assert "skills is not a folder" in outcome.err
