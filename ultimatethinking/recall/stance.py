"""Tells whether a text that states a claim puts it forward, or only mentions it.

There is no end to the ways of turning an idea down. So the words that govern the claim must be
known to be harmless, and an unknown one counts against it.
"""

from collections.abc import Iterator, Set
from functools import cache
from typing import NamedTuple

from ultimatethinking.prose.surroundings import REACH, regex
from ultimatethinking.prose.terms import is_routine, terms
from ultimatethinking.recall.clauses import (
    GUESS,
    NEGATION,
    OPENER,
    clauses_of,
    plain,
    without_asides,
)
from ultimatethinking.recall.dismissals import DISMISSAL, POINTER, dismisses

# These turn a claim into a proposal or an explanation, and do not change what is claimed.
_FRAMING = """
    actually again answer appear approach because believe bet bug candidate cause come culprit due
    explain explanation fix get guess happen hunch hypothesis idea issue like likely look make need
    new now occur ok okay perhaps plan possible possibly probably problem propose really reason
    responsible result root seem simply solution source stem still suspect theory think try use
    wonder
"""
# These may stand beside a proposal too, as may routine words.
_HARMLESS = """
    aha almost alright alternatively assume attempt best certainly chance clearly consider
    definitely diagnosis evidence feeling gut hence hmm honestly hypotheses indeed indicate instinct
    lead leave log main mind money note obviously option plausible point possibility potential
    presumably pretty quick recommend remain simplest sound strong strongly surely suspicion tell
    third thinking todo top trace turn wait worth
"""
# Turns an idea down wherever it stands in the sentence, unless the claim has the word itself.
_REJECTION = (
    r"(?i)\b(?:(?:reject|dismiss|exclud|eliminat|discard|abandon|doubt|revert|contradict)\w*"
    r"|unlikely|im(?:probable|plausible|possible)|(?:less|least) likely|instead of|rather than"
    r"|other than|apart from|used to|und(?:o|id|one)|wrong(?:ly)?|false(?:ly)?|mistaken?\w*"
    r"|incorrect(?:ly)?|nonsense|(?:point|use|fruit)less|futile|irrelevant|unrelated|nobody"
    r"|nothing|nowhere|none|hardly|tried|failed|against|scra(?:tch|p+(?:ed)?)|dead|at first"
    r"|believed|suspected|guessed|assumed)\b"
)
# In a label or a heading, these make a record of what is under it.
_PAST = r"(?i)\b(?:already|previous\w*|yesterday|done|checked|tested|so far|did|was|were|out)\b"
_CROSS = r"[❌❎✗✘✕✖☒🚫⛔👎]|(?i:\[x\]|<(?:s|del|strike)>|:x:)"
# What stands before one of these is a reason or an effect, and does not govern the claim.
_INTRODUCER = rf"(?i)\b(?:{OPENER}|(?:so|because|due to|by|(?:com|stem)\w+ from)\b)"
_CONSEQUENCE = (
    r"(?i)\b(?:so|because|since|when|causing|leading|which (?:would|causes|explains|means|makes))\b"
)
_CIRCUMSTANCE = r"(?i)[\s,`*]*+(?:and|in|on|at|to|for|from|with|under|during|after|before|by)\b"
_VERDICT = r"(?i)\b(?:is|was|were|seems|looks|sounds|turned|proved|it|that)\b|[:;(|=→—–]|\s-"
_OBJECTION = r"(?i)\b(?:but|however|though|although|yet|except|until)\b"
_DENIAL = (
    r"(?i)\W*+(?:(?:hmm+|well|wait|actually|oh|answer|result|verdict)\W++)*+"
    r"(?:no(?! \w)|nope|nah|negative|not|never mind|but|however|except|yet)\b"
    r"|\s*+(?:不是|不对|いいえ)"
)
# What may follow a question and leave it open.
_PURSUIT = rf"(?i)\b(?:{OPENER}|(?:yes|would|could|worth|need|check|checking|fits)\b)|\?|{GUESS}"
_LIST_ITEM = r"\s*+(?:[-*+•] |\d++[.)] |\|)|\s"
_TITLE = r"\s*+(?:#|\*\*[^*]*+\*\*\s*+$)"
_MOST_LINES_UP = 60
_LONGEST_LABEL = 3  # terms


class Mention(NamedTuple):
    """The sentences that state a claim, in their text."""

    above: str  # all that comes before them
    below: str
    previous: list[str]  # the nearest sentences
    sentences: list[str]
    following: list[str]


def is_put_forward(mention: Mention, own: Set[str]) -> bool:
    """`own` are the claim's terms."""
    subject = {term for term in own if not is_routine(term)}
    lead, main = clauses_of(mention.sentences[0])
    if len(own & set(terms(lead))) > len(own & set(terms(main))) // 2:  # it starts in the lead
        lead, main = "", plain(mention.sentences[0])
    stated = " ".join([main, *map(plain, mention.sentences[1:])])
    whole = " ".join(mention.sentences)
    line = mention.above.rpartition("\n")[2] + whole + mention.below.partition("\n")[0]
    return not (
        regex(_CROSS).search(line)
        or any(dismisses(each, subject, comes_first=True) for each in (*mention.previous, lead))
        or dismisses(whole.replace(lead, "", 1), subject)
        or any(dismisses(each, subject) for each in mention.following)
        or _rejects(stated, own)
        or _is_governed(stated, own)
        or any(map(_rejects_by_pointer, mention.previous + mention.following[:1]))
        or _is_answered(whole, mention.following)
        or any(map(_disowns, _headings(mention.above, line)))
    )


def denies_something(text: str) -> bool:
    return any(regex(each).search(text) for each in (NEGATION, DISMISSAL, _REJECTION))


@cache
def framing_terms() -> frozenset[str]:
    return frozenset(terms(_FRAMING))


@cache
def _harmless_terms() -> frozenset[str]:
    return framing_terms().union(terms(_HARMLESS))


def _rejects(text: str, own: Set[str]) -> bool:
    return any(not set(terms(word)) <= own for word in regex(_REJECTION).findall(text))


def _is_governed(stated: str, own: Set[str]) -> bool:
    """Whether the claim is the object of "Scrap…", say, or the subject of "…is a myth"."""
    words = [word for word in regex(r"[\w'’]+").finditer(stated) if own & set(terms(word[0]))]
    if not words:
        return True
    before, after = stated[: words[0].start()], stated[words[-1].end() :]
    if _has_unknown_words(regex(_INTRODUCER).split(before)[-1]) or regex(_OBJECTION).search(after):
        return True
    after = regex(_CONSEQUENCE).split(after, maxsplit=1)[0]
    if regex(_PAST).search(before.rpartition(":")[0] + " " + after):
        return True
    # "…under load" narrows the claim. Other words, and any in the past tense, may judge it.
    only_qualifies = regex(_CIRCUMSTANCE).match(after) and not regex(_VERDICT).search(after)
    return not only_qualifies and bool(_has_unknown_words(after) or regex(r"ed\b").search(after))


def _has_unknown_words(text: str) -> bool:
    """Only English words are judged, and not paths, numbers or code."""
    words = regex(r"(?<![\w./`'’])[A-Za-z][a-z'’]*+(?![\w/`]|\.\w)").findall(text)
    return not all(is_routine(term) or term in _harmless_terms() for term in terms(" ".join(words)))


def _rejects_by_pointer(sentence: str) -> bool:
    """As "I doubt it" does, or a bare "Unlikely"."""
    rest, count = regex(_REJECTION).subn("", without_asides(sentence))
    return bool(count) and bool(regex(POINTER).search(rest) or not _has_unknown_words(rest))


def _is_answered(stated: str, sentences: list[str]) -> bool:
    """Whether the next sentences take the claim back, or settle it where it was a question."""
    if not sentences:
        return False
    following, last = without_asides(sentences[0]), without_asides(sentences[-1])
    is_question = regex(r"\?\W*+$").search(stated[-REACH:])
    if is_question and len(sentences) > 1 and regex(_DENIAL).match(last):
        return True
    if regex(rf"(?i)\W*+(?:but |however, )?{OPENER}(?! not)").match(following):
        return False
    if regex(_DENIAL).match(following):
        return True
    is_about_it = regex(r"(?i)\W*+th(?:is|at)\b").match(following)
    if regex(NEGATION).search(following) and (is_about_it or not _has_unknown_words(following)):
        return True
    return bool(is_question and terms(following) and not regex(_PURSUIT).search(following))


def _headings(above: str, line: str) -> Iterator[str]:
    """The lines that this one stands under, nearest first, however long its list is."""
    in_list, depth = bool(regex(_LIST_ITEM).match(line)), _indent(line)
    is_adjacent = True  # with no blank line between
    for higher in reversed(above.rsplit("\n", _MOST_LINES_UP)[:-1]):
        if not higher.strip():
            is_adjacent = False
        elif regex(_TITLE).match(higher):
            yield higher
            return
        elif regex(_LIST_ITEM).match(higher):
            if _indent(higher) < depth:
                depth = _indent(higher)
                yield higher
        elif in_list or (is_adjacent and higher.rstrip("* \r").endswith(":")):
            yield higher[-REACH:].rpartition(". ")[2]
            in_list = is_adjacent = False


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _disowns(heading: str) -> bool:
    heading = clauses_of(heading).main
    if denies_something(heading) or regex(_PAST).search(heading) or regex(_CROSS).search(heading):
        return True
    # A longer heading says what the list is about, and has room for one of the words above.
    return len(terms(heading)) <= _LONGEST_LABEL and _has_unknown_words(heading)
