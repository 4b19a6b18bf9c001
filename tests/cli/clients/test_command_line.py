import sys

import pytest

from ultimatethinking.cli.clients.command_line import own_arguments, take_flag, this_program


@pytest.mark.parametrize(
    ("words", "arguments"),
    [
        (["/bin/ultimatethinking", "--dir", "d"], ["--dir", "d"]),
        (["C:\\bin\\Ultimate-Thinking.EXE"], []),
        (["python3.12", "-m", "ultimatethinking", "serve"], ["serve"]),
        (["uvx", "--from", "/src/ultimatethinking", "ultimatethinking"], []),
        (["npx", "server-filesystem", "/src/ultimatethinking"], None),
        (["uvx", "mcp-server-git", "--repository", "/src/ultimatethinking"], None),
        (["python", "server.py", "ultimatethinking"], None),
        ([], None),
    ],
)
def test_our_program_is_told_from_a_folder_of_its_name(words, arguments):
    assert own_arguments(words) == arguments


def test_a_flag_is_taken_in_both_spellings():
    assert take_flag(["--dir", "a", "serve", "--dir=b"], "--dir") == ("b", ["serve"])


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_a_linked_executable_is_registered_by_its_link(tmp_path, monkeypatch):
    (tmp_path / "ultimatethinking").symlink_to(sys.executable)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["./ultimatethinking"])
    assert this_program() == [str(tmp_path / "ultimatethinking")]


def test_a_module_run_is_registered_through_its_interpreter(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["/src/ultimatethinking/__main__.py"])
    assert this_program() == [sys.executable, "-P", "-m", "ultimatethinking"]
