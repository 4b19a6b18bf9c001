"""Finds a model's own tool-call markup where it has leaked into the text of an argument.

Some models write a call as tags, one pair an argument. When they close a tag wrongly, the client
takes the rest of the call for part of that text, and the later arguments never arrive.
"""

import re
from collections.abc import Mapping

from ultimatethinking.prose.surroundings import quotation_around, regex
from ultimatethinking.tools.arguments.literals import read_literal
from ultimatethinking.tools.arguments.shape import spelling

_NAMESPACE = r"(?:\w{1,20}:|｜\w{1,20}｜)?"
_CLOSING_TAG = rf"</{_NAMESPACE}(?P<closed>[\w-]{{1,40}})>"
# The ways in which model families open an argument. The last is the argument's name as a tag.
_OPENING_TAG = (
    rf"<(?:{_NAMESPACE}parameter(?: name)?=[\"']?(?P<named>[\w-]{{1,40}})[^<>\n]{{0,40}}>"
    r"|arg_key>(?P<keyed>[\w-]{1,40})</arg_key>\s{0,9}<arg_value>|(?P<bare>[\w-]{1,40})>)"
)
_CALL_TAGS = frozenset(
    (
        *("parameter", "invoke", "functioncalls", "function", "toolcall", "argvalue"),
        *("arguments", "tooluse", "usemcptool", "sequentialthinking"),
    )
)
_LONGEST_TAG = 80  # with the spacing around it
_MOST_TAGS = 50  # Each one looked at costs a pass over the text.


def swallowed_fields(text: str, field: str, spellings: Mapping[str, str]) -> list[str]:
    """The arguments that stand inside the text of `field`. `spellings` gives the tool's names."""
    openings = [
        (tag, name)
        for tag in regex(_OPENING_TAG).finditer(text)
        if (name := spellings.get(spelling(tag[tag.lastgroup or 0]))) and name != field
    ]
    for position, (tag, _) in enumerate(openings[:_MOST_TAGS]):
        if _starts_leak(text, field, tag, last=openings[-1][0]):
            return list(dict.fromkeys(name for _, name in openings[position:]))
    return []


def without_closing_tags(text: str, field: str) -> str:
    """The text less the tags at its end that close the argument and the call."""
    kept = _before_closing_tags(text, field)
    is_subject = (
        kept.endswith(":") or _leads_up(text, kept) or _is_quoted(text, len(kept), len(kept))
    )
    return text if is_subject else kept


def _leads_up(text: str, kept: str) -> bool:
    """Whether a sentence leads up to the tag after `kept`, as in "it must end with </invoke>"."""
    gap = text[len(kept) : text.find("<", len(kept))]
    return bool(gap) and (kept.endswith(":") or ("\n" not in gap and kept[-1:].isalnum()))


def _starts_leak(text: str, field: str, tag: re.Match[str], last: re.Match[str]) -> bool:
    before = text[: tag.start()]
    own_text = _before_closing_tags(before, field)
    is_closed = own_text != before
    own_text = own_text.rstrip()
    leads_up = _leads_up(text, own_text)
    starts_line = before.rstrip(" \t").endswith("\n")
    if (leads_up and own_text.endswith(":")) or _is_quoted(text, *tag.span()):
        return False
    if is_closed and starts_line and not leads_up:
        return True
    # Any XML may have a <category>, but hardly a <refutes>.
    may_be_data = tag["bare"] and tag["bare"] not in ("resolves", "refutes")
    if not is_closed and (may_be_data or _opens("invoke", before)):
        return False
    # With less to go by, the last argument must run to the end, with no sentence after it.
    rest = text[last.end() :]
    breaks_in = own_text.endswith((".", "?", "!")) and (starts_line or not before.endswith(" "))
    if breaks_in and regex(r"\w[^\n<]*\s*").fullmatch(rest):
        return True
    return _is_one_value(rest, starts_line or is_closed)


def _is_one_value(text: str, may_be_word: bool) -> bool:
    value = regex(_CLOSING_TAG).sub("", text).strip()
    try:
        read_literal(value)
    except ValueError:
        return may_be_word and bool(regex(r"[\w#/-]+(?:, ?[\w#/-]+)*").fullmatch(value))
    return True


def _before_closing_tags(text: str, field: str) -> str:
    for _ in range(_MOST_TAGS):
        end = len(text.rstrip())
        tag = regex(_CLOSING_TAG + "$").search(text, max(0, end - _LONGEST_TAG), end)
        if not tag or spelling(tag["closed"]) not in _CALL_TAGS | {spelling(field)}:
            break
        before = text[: tag.start()]
        if _opens(tag["closed"], before):
            break
        text = before.rstrip()
    return text


def _opens(name: str, text: str) -> bool:
    """Whether the text has more such tags opened than closed, so that one more belongs to it."""
    slashes = re.findall(rf"<(/?){_NAMESPACE}{re.escape(name)}(?![\w-])", text)
    return slashes.count("") > slashes.count("/")


def _is_quoted(text: str, start: int, end: int) -> bool:
    """A stray quotation mark or fence quotes nothing, so it must close after the markup."""
    if text.count("```", 0, start) % 2 == 1 and text.find("```", end) >= 0:
        return True
    quotation = quotation_around(text, start)
    # One that closes within the tag has met the quotation mark of the tag's own attribute.
    return quotation is not None and (quotation[1] >= end or _can_open(text, quotation[0]))


def _can_open(text: str, mark: int) -> bool:
    return mark == 0 or text[mark - 1] in " \t\n([:="
