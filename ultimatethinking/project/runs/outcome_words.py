"""Tells words that offer a run as a success from those that offer it as a failure."""

from ultimatethinking.prose.admissions import admits_failure, speaks_of_failure
from ultimatethinking.prose.surroundings import regex

_SUCCESS = (
    r"(?i)\b(?:pass(?:es|ed|ing)?|green|ok|clean|succe\w+|exit(?:s|ed)?(?: code| status)? 0"
    r"|(?:no|0|zero) (?:bad|fail|error|issue|problem|warning|violation|mismatch|crash)\w*)\b"
)
_NEGATION = r"(?i)\b(?:not|never|no longer)\b|n['’]t\b"
_IS_DONE = r"(?i)\b(?:fix(?:ed|es)|(?:re)?solved|works|done)\b"
_FAILURE = (
    r"(?i)(?<!\bno )(?<!\b0 )\b(?:red|errors?|\w+Error|raises|crash(?:es)?|rejects|non-?zero"
    r"|reproduc\w+|exit(?:s|ed)?(?: with)?(?: code| status)?[ :=]{1,2}[1-9]\d*+)\b"
)
_NOT_PROSE = r"(?i)(?<!\S)--?[a-z]\S*+|\b(?:failed|failures|errors)[:=] *+0\b"


def names_success(text: str) -> bool:
    return bool(regex(_SUCCESS).search(text)) and not regex(_NEGATION).search(text)


def names_failure(text: str) -> bool:
    """`--fail-fast` and `Failures: 0` name none."""
    text = regex(_NOT_PROSE).sub(" ", text)
    return speaks_of_failure(text) or bool(regex(_FAILURE).search(text))


def reports_a_failure(thought: str) -> bool:
    """True of "The new test fails", and not of "Fixed the failing test"."""
    is_over = names_success(thought) or regex(_IS_DONE).search(thought)
    return admits_failure(thought) or (names_failure(thought) and not is_over)
