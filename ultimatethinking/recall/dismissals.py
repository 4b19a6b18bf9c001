"""Finds the phrases that say an idea has fallen, and tells whether they may mean a given one."""

from collections.abc import Set

from ultimatethinking.prose.surroundings import REACH, regex
from ultimatethinking.prose.terms import is_routine, terms

_PHRASES = (
    r"rul(?:e[ds]?|ing) (?:\w+ ){0,3}out|refut\w+|dispro[vo]\w+|debunk\w+",
    r"dead[ -]ends?|red herrings?|or so (?:i|we) thought|so much for",
    r"(?:already|previously|we|i|was|were|been) "
    r"(?:tried|tested|checked|rejected|excluded|eliminated|dismissed|discarded|abandoned)",
    r"(?:was|is|were|proved|turned out(?: to be)?) (?:wrong|false|incorrect|mistaken|unlikely)",
    r"(?:was|is)(?: not|n['’]t) (?:it|so|true|the (?:cause|case|problem|culprit))",
    r"(?:did(?: not|n['’]t)|failed to) (?:help|work|hold|pan|fix|solve)",
    r"(?:can|let['’]?s) (?:exclude|eliminate|dismiss|discard|reject|forget)|falsified",
    r"no (?:effect|difference|luck)|changed nothing|(?:shows?|showed|says?|proved?) otherwise",
    r"(?:yesterday|earlier|last time|previously)\W+(?:\w+ ){0,2}(?:thought|suspected|assumed)",
)
DISMISSAL = rf"(?i)\b(?:{'|'.join(_PHRASES)})\b|排除|否定|除外"
# Stands for an idea that is stated elsewhere.
POINTER = (
    r"(?i)\b(?:it|its|this|that|these|those|them|they|which|both|all|each|ones?|such|above|below"
    r"|following|former|latter|same|too|ideas?|theor(?:y|ies)|hypothes[ie]s|guess(?:es)?|options?"
    r"|possibilit\w+|explanations?|suggestions?|claims?|approach(?:es)?|suspects?|candidates?"
    r"|hunch|notion|scenario|angle|attempts?|proposals?|assumptions?|[tadr]\d+)\b"
)

# Where each kind of phrase names what it dismisses. Any other may name only its evidence, as in
# "The logs show otherwise".
_NAMED_BEFORE = r"(?i)(?:was|were|been) (?:ex|el)|dead|red |(?:was|is)(?: not|n['’]t) the (?!case)"
_NAMED_AFTER = r"(?i)rul|refute|disprove|debunk|(?:already|previously|we|i|can|let['’]?s) "
_OUTCOME = r"(?i)did|failed|no |changed"
_TRIAL = r"(?i)tried|tested|checked"
_PASSIVE = r"(?i)(?:\b(?:is|are|was|were|been)|['’]s) (?:\w+ )?$"
# How, when or by what it was dismissed.
_CIRCUMSTANCE = (
    r"(?i)\b(?:by|in|on|at|with|via|using|after|when|as|because|since|from|for|during|through|per"
    r"|and|but|\w+day|last|long|twice|\w+ly)\b|[^\w\s`'’./,-]|\s-"
)


def dismisses(clause: str, subject: Set[str], *, comes_first: bool = False) -> bool:
    """Whether the clause may dismiss the claim that has these terms.

    "I tried a restart" and "A restart did not help" are about something else only where the clause
    `comes_first`. After the claim, they may report its test.
    """
    for found in regex(DISMISSAL).finditer(clause):
        before = clause[max(0, found.start() - REACH) : found.start()]
        after = clause[found.end() : found.end() + REACH]
        if not comes_first and regex(_TRIAL).search(found[0]):
            return True
        if (
            regex(_NAMED_BEFORE).match(found[0])
            or (comes_first and regex(_OUTCOME).match(found[0]))
            or (regex(_NAMED_AFTER).match(found[0]) and regex(_PASSIVE).search(before))
        ):
            named = before
        elif regex(_NAMED_AFTER).match(found[0]):
            inside = " ".join(found[0].split()[1:-1])  # "ruled DNS out"
            named = inside + regex(_CIRCUMSTANCE).split(after.partition(",")[0], maxsplit=1)[0]
        else:
            return True
        if all(map(is_routine, terms(named))):
            return True
    # With the claim's own words, or a pointer, the clause may well dismiss two things.
    return bool(regex(DISMISSAL).search(clause)) and bool(
        regex(POINTER).search(clause) or not subject.isdisjoint(terms(clause))
    )
