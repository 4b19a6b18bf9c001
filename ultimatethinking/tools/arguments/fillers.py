"""Words that a model puts in a field when it has nothing to say there."""

from ultimatethinking.prose.surroundings import regex

# How programming languages print "no value". Where a number, list or choice is due, they mean it.
NO_VALUE = frozenset(("null", "none", "nil", "undefined"))
_NO_NAME = NO_VALUE | {"n/a", "na", "nan", "false", "empty", "unset", "-", '""', "''"}
_MAIN_LINE = _NO_NAME | {
    *("main", "master", "default", "trunk", "root", "primary", "mainline", "0"),
    *("base", "current", "original", "initial", "not applicable"),
}
_NO_ITEM = NO_VALUE | {"n/a", "na", "-", "not applicable", "none yet", "none so far"}
_ZERO_UUID = r"0{8}(?:-?0{4}){3}-?0{12}"


def is_filler_branch(name: str) -> bool:
    """Whether the name stands for the main line, unless a real branch has been given it."""
    word = _bare(name)
    return regex(r"[-_ ]?(?:branch|line)$").sub("", word) in _MAIN_LINE | {"no"}


def is_filler_session(session_id: str) -> bool:
    """Whether the id stands for no session, unless a stored one has it.

    `default` and `main` are not among these: a caller may well choose one, and use it again.
    """
    word = _bare(session_id)
    return word in _NO_NAME or bool(regex(_ZERO_UUID).fullmatch(word))


def is_filler_item(text: str) -> bool:
    """Whether an assumption, objection, test or question only says that there is none."""
    return _bare(text).rstrip(".") in _NO_ITEM


def _bare(name: str) -> str:
    return name.strip(" \t\r\n<>(){}[]").lower()
