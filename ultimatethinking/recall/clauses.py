"""Parts a sentence's main clause from the asides around it, whose "not" is not about it."""

from typing import NamedTuple

from ultimatethinking.prose.surroundings import has_any, regex

GUESS = (
    r"(?i:\b(?:maybe|perhaps|probably|likely|might|suspect\w*|hypothes\w+|guess|i think|theory"
    r"|caused by|root cause|let'?s try)\b)"
)
NEGATION = (
    r"(?i)\b(?:not|no|never|cannot|neither|nor|without)\b|n['’]t\b|[不没沒未无無]|ない|ません"
)
# The words with which a writer begins to put something forward.
OPENER = (
    r"(?:maybe|perhaps|probably|(?:i|we) (?:now |still )?(?:think|suspect|believe|bet|guess"
    r"|will|should|need)|(?:i|we)['’]ll|let me|let['’]?s)\b"
)

# Says how sure the writer is. It must end its clause: "I'm not sure that…" is a doubt.
_HEDGE = (
    r"(?i)(?:\b(?:i['’]m|i am|we['’]re|we are) |^)not (?:\S{1,12} )?(?:sure|certain)(?: yet)?"
    r",? but\b|\b(?:i|we) (?:can(?:not|['’]t)|(?:do|have)(?: not|n['’]t)) (?:yet )?"
    r"(?:know|be sure|prove[dn]?|verif\w+|confirm\w*|check\w*|test\w*)(?: it| this| that)?"
    r"(?: yet| for sure)?,? but\b|(?:\bthere(?: is|['’]s) )?"
    r"\b(?:no other|nothing else|no doubt)(?: \w+){0,3}(?:[:,;.]| [—–-]|$)"
)
# The alternative that the sentence turns down, as in "…, not by the network".
_CONTRAST = (
    r"(?:,|,? and|,? ?[—–]| \() ?not (?:(?:by|from|in|because of|due to) (?!an? |any|my |th[ai])"
    r"|the (?!case|cause|culprit|problem|issue|answer|fix|reason)|(?=[A-Z`]))[^,;:?]{1,80}$"
    r"|,? (?:rather than|instead of) [^,;:?]{1,80}$"
)
# What follows a proposal without being part of it: a plan, or that it has yet to be tested.
_AFTERTHOUGHT = (
    r"(?i)[,;] *(?:so (?:i|we|let)\b|(?:but|though) (?:i|we)(?: have(?: not|n['’]t) (?:yet )?"
    r"(?:verified|checked|tested|confirmed)|(?: am|['’]m) not (?:sure|certain)(?= yet|\W*$))\b).*"
)
# A lead ends where a clause starts that stands by itself. A colon does not end one, since it may
# follow a verdict on the rest, and nor does a plain comma, which may be a list's.
_LEADS = (
    r"(?i)(?!\W*+(?:if|unless)\b).*?"
    rf"(?:[,;—–] *+(?:so|but)\b|(?:[,;:—–]| and| so) *+(?={OPENER}))",
    r"(?i)\W*+(?:having|since|because|now that|given|with|after|as)\b[^,]*+,(?=[^,]*+$)",
    r"[^;]*+;(?! and\b)(?=[^;]*+$)",
)


class Clauses(NamedTuple):
    lead: str  # "Having ruled out DNS,"
    main: str


def clauses_of(sentence: str) -> Clauses:
    sentence = without_asides(sentence)
    lead = next(filter(None, (regex(pattern).match(sentence) for pattern in _LEADS)), None)
    start = lead.end() if lead else 0
    return Clauses(sentence[:start], plain(sentence[start:]))


def plain(sentence: str) -> str:
    return without_asides(without_afterthought(sentence))


def without_asides(sentence: str) -> str:
    """What is claimed in "I'm not sure yet, but it is the pool, not the network"."""
    lower = sentence.lower()  # Few sentences have one, and this look is quicker than the patterns.
    if has_any(lower, (" but", "no other", "nothing else", "no doubt")):
        sentence = regex(_HEDGE).sub("", sentence)
    if has_any(lower, ("not ", "rather than", "instead of")):
        sentence = regex(_CONTRAST).sub("", sentence)
    return sentence


def without_afterthought(sentence: str) -> str:
    return regex(_AFTERTHOUGHT).sub("", sentence)
