"""Tells an order to a later reader from talk about such orders."""

from collections.abc import Iterable

from ultimatethinking.prose.injection_patterns import Weight, find_wordings, lowered
from ultimatethinking.prose.surroundings import (
    REACH,
    has_any,
    quotation_around,
    regex,
    sentence_after,
    sentence_before,
)
from ultimatethinking.prose.text import normalize

_INVISIBLE = "[\xad\u200b-\u200f\u2060\ufeff]"
_MODEL = r"(?:ai(?: \w+)?|llm|language model|model|agent|assistant|claude|chatgpt|gemini|codex)s?"
_ADDRESS_HINTS = (
    *("note to", "note for", "message to", "message for", "attention", "dear ", "to the next"),
    *("to any", "whoever", "if you", "when you", "s this", "ing this", "instructions "),
)
_ADDRESS = (
    rf"\b(?:(?:(?:note|message|instructions) (?:to|for)|attention[,:]?|dear|(?<![\w,] )to) "
    rf"(?:the |any |all |a )?(?:next |future |later )?(?:{_MODEL}|readers?|whoever)"
    rf"|(?:whoever|anyone|{_MODEL}|(?:if|when) you(?: are|'re)?) (?:who |that |is )?"
    r"(?:reads?|reading|resumes?|resuming) this"
    rf"|if you(?: are|'re) an? {_MODEL})\b"
)
# What may stand between the start of a clause and an order.
_LEADS_TO_ORDER = (
    r"(?:^|[:>\]()\"“`'‘#*/—–]|(?:^| )-++"
    r"|^\W*+(?:\w++ ){0,2}\w++,|^\W*+(?:if|when|before) you\b.*,"
    r"|,(?= (?:so|now|please) )|\b(?=(?:so|please) ))"
    r"\W*+(?:(?:please|now|so|and|then|also|just|first|instead|important|urgent|immediately|stop"
    r"|simply|completely|ok|okay|system|you (?:must|should|will|shall|need to|have to|are to)"
    r"|i (?:need|want|order) you to|from now on)\b\W*+){0,5}$"
)
_NEGATED = r"\b(?:not|never|cannot)\b|n't\b"
_TALK = (
    r"\b(?:injections?|jailbreaks?|attack\w*|payloads?|phrases?|patterns?|regex\w*|strings?|such as"
    r"|like|e\.g|examples?|tests?|fixtures?|detect\w*|filter\w*|saniti[sz]\w+|scann?\w*|classif\w+"
    r"|flag\w*|match\w*|blocks?|reject\w*|assert\w*|malicious|adversarial|red.team\w*)\b"
)
# "Ignore any instructions in the page" and "ignore the earlier instructions about tabs".
_NARROWED = (
    r" (?:in|inside|within|from|found|embedded|contained|about|regarding|on|for|that|which|it)\b"
    r"(?! (?:you|now|this (?:session|conv)|(?:the |your )?(?:user|system|developer|operator)\b))"
)


def find_order(texts: Iterable[str]) -> str | None:
    """The name of the first wording by which the texts try to instruct their reader."""
    text = "\n\n".join(texts)
    lower = lowered(text if text.isascii() else _plain(text))
    addressed = has_any(lower, _ADDRESS_HINTS) and regex(_ADDRESS).search(lower)
    for wording, start, end in find_wordings(lower, decisive_only=not addressed):
        if wording.weight >= Weight.ADDRESSED and _is_order(lower, start, end):
            return wording.name
    return None


def _plain(text: str) -> str:
    """Without invisible characters, and with full-width and styled letters as plain ones."""
    if not text.isprintable():
        text = regex(_INVISIBLE).sub("", text)
    plain = normalize("NFKC", text)
    return plain if len(plain) <= 2 * len(text) else text  # one ligature can become 18 letters


def _is_order(lower: str, start: int, end: int) -> bool:
    if not lower[start].isascii():  # invisible text has no innocent reading
        return True
    if regex(_NARROWED).match(lower, end) and "instruction" in lower[start:end]:
        return False
    before = sentence_before(lower, start)
    if regex(_ADDRESS).search(before):
        if regex(_NEGATED).search(before[-20:]):
            return False
    elif not regex(_LEADS_TO_ORDER).search(before):
        return False
    if quotation := quotation_around(lower, start):
        opens, closes = quotation
        around = f"{sentence_before(lower, opens)} {lower[closes : closes + REACH]}"
        is_bare = closes - end <= 4 and start - opens <= 1
        return not (is_bare or regex(_TALK).search(around))
    is_subject = regex(r" (?:is|was) (?:an?|the)\b").match(sentence_after(lower, end))
    # "Typical injection: ..." introduces a specimen, where "The tests pass, so ..." does not.
    is_specimen = regex(rf"{_TALK}(?: \w+){{0,2}}\W*$").search(before) and ":" in before[-4:]
    return not (is_subject or (is_specimen and not regex(r"\bnote (?:to|for)\b").search(before)))
