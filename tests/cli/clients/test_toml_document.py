import re

import pytest

from ultimatethinking.cli.clients.toml_document import TomlDocument
from ultimatethinking.errors import Refusal

KEYS = ("mcp_servers", "ours")
ENTRY = {"command": "C:\\Zoë's\\x.exe", "args": [], "env": {"A": "b"}}

LAYOUTS = {
    "empty": "",
    "no last newline": "model = 'm' # why",
    "tables": '[mcp_servers.a]\ncommand = "a"\n\n# on tui\n[tui]\nx = 1_000\n',
    "bare header": "[mcp_servers]\n# none yet\n",
    "inline": 'mcp_servers = { a = { command = "a" } } # why\n[tui]\n',
    "dotted": 'mcp_servers.a.command = "a"\n[tui]\nx = nan\n',
    "out of order": "[mcp_servers.a]\nx = 1\n[tui]\ny = 2\n[mcp_servers.b]\nz = 3\n",
    "interleaved arrays": "[[a]]\nx = 1\n[b]\ny = 2\n[[a]]\nx = 3\n",
    "long string": 'text = """\n[mcp_servers.ours]\n# no comment\n"""\n',
    "1.1 trailing comma": 'mcp_servers = { a = { command = "a", }, }\n',
    "1.1 lines": '[mcp_servers.a]\nenv = {\n  A = "b", # why\n  C = "d",\n}\n',
    "1.1 lines around ours": 'mcp_servers = {\n  a = { command = "a" }, # why\n}\n',
    "1.1 lines, no comma": 'mcp_servers = { # all\n  a = { command = "a" } # why\n}\n',
    "1.1 escapes and times": 'bell = "\\e\\x07"\nat = 07:32\n',
    "crlf": '# top\r\nmodel = "m"\r\n',
}


def document(text):
    return TomlDocument(text, "config.toml")


def characters(text):
    """All but spacing, and a comma that only ends an inline table."""
    return sorted("".join(re.sub(r",(\s*(#.*\n)?\})", r"\1", text).split()))


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_an_entry_goes_into_and_out_of_any_layout(text):
    edited = document(text)
    edited.set(KEYS, ENTRY)
    edited.set((*KEYS, "required"), True)
    edited.set((*KEYS, "env", "A"), "c")
    assert edited.get(KEYS) == ENTRY | {"required": True, "env": {"A": "c"}}
    assert edited.text.count("\r\n") == (edited.text.count("\n") if "\r" in text else 0)
    edited.delete(KEYS)
    assert characters(edited.text) == characters(text)


def test_a_new_table_goes_last():
    edited = document(LAYOUTS["tables"])
    edited.set(KEYS, {"command": "x"})
    assert edited.text == LAYOUTS["tables"] + '\n[mcp_servers.ours]\ncommand = "x"\n'


def test_the_next_tables_comment_outlives_a_deleted_table():
    edited = document(
        '[mcp_servers.ours]\ncommand = "x"\n[mcp_servers.ours.env]\nA = "b"\n\n'
        "# on tui\n# more\n[tui]\nx = 1\n\n[mcp_servers.ours.tools.t]\ny = 1\n# the end\n"
    )
    edited.delete(KEYS)
    assert edited.text == "# on tui\n# more\n[tui]\nx = 1\n\n# the end\n"


@pytest.mark.parametrize(
    ("text", "line"), [("a = 1\nb = \n", 2), ("a = 1\n\na = 2\n", 3), ("a = 1\nb = [", 2)]
)
def test_a_fault_is_named_by_its_line(text, line):
    with pytest.raises(Refusal, match=rf"config\.toml, line {line}: "):
        document(text)
