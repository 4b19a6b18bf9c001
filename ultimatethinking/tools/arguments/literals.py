"""Lists and objects that arrive spelled out in a text, as JSON or as Python prints them."""

import json
import re

from ultimatethinking.prose.surroundings import regex

# Only the escapes that `repr` writes, since Python warns on stderr about others.
_ESCAPE = r"""\\(?:[\\'"nrt]|x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})"""
_PYTHON_TOKEN = (
    rf"""'(?:[^'\\\n]|{_ESCAPE})*+'|"(?:[^"\\\n]|{_ESCAPE})*+"|(?P<unclosed>['"])"""
    r"|True|False|None"
)
_JSON_WORDS = {"True": "true", "False": "false", "None": "null"}


def read_literal(text: str) -> object:
    """The value that the whole text spells. Raises ValueError if it spells none."""
    try:
        try:
            return json.loads(text)
        except ValueError:
            return json.loads(regex(_PYTHON_TOKEN).sub(_as_json, text))
    except (RecursionError, SyntaxError) as error:
        raise ValueError("not a literal") from error


def _as_json(token: re.Match[str]) -> str:
    from ast import literal_eval

    if token["unclosed"]:
        raise ValueError("a string is not closed")
    return _JSON_WORDS.get(token[0]) or json.dumps(literal_eval(token[0]))
