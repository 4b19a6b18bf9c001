"""Finds where a text says, without any limit, that tests or a build pass.

There is no end to the ways of limiting a claim ("serially", "on my machine", "till they pass"). So
the patterns list what may stand around a claim, and anything else makes it none.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice

from ultimatethinking.prose.runner_summaries import Stage
from ultimatethinking.prose.surroundings import (
    REACH,
    quotation_around,
    regex,
    sentence_after,
    sentence_before,
)

_MOST_CLAIMS = 20

# A claim is a subject, a few linking words and a word of success, as in "tests are now passing".
_PASSES = (
    r"(?: and (?:the )?\w++)?`?(?: (?:all|now|still|again|also|is|are|was|were|do|does|has|have"
    r"|stays?|remains?|went|runs?|ran|continues? to|keeps?)){0,3}"
    r" (?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|successful(?:ly)?|clean(?:ly)?|ok)\b"
)
_CLAIMS = {
    Stage.TESTS: (
        r"(?i)\b(?P<subject>tests|specs|suites?|test (?:run|cases)|CI|everything|pytest|jest|vitest"
        r"|rspec|(?:every|go|cargo|npm|make|mvn|dotnet) test|all(?: \d++)?|test)"
        rf"(?: (?:in|for) (?:the )?`?(?P<place>[\w./-]{{1,99}}+))?{_PASSES}"
        r"|\bpass(?:es|ed) (?:all|the)(?: (?:the|existing|unit|full|whole|entire|test|\d++)){0,3}"
        r" (?:tests|suite)\b"
        r"|\bno (?:tests? (?:fails?|failed|failures|(?:is|are) failing)|failing tests)\b"
    ),
    Stage.BUILD: (
        r"(?i)\bbuilds(?= (?:fine|again|now|cleanly|successfully|with))|\bcompiles\b"
        rf"|\b(?P<subject>builds?|compilation|tsc|type ?check|CI|everything){_PASSES}"
    ),
}
# Words that leave a claim as wide as it was, whether they come before it or after.
_HARMLESS = (
    r"(?:now|again|too|as well|still|finally|fine|cleanly|successfully|as expected|as before"
    r"|this time|overall|in the end|in \d[\d.]*+ ?s|without (?:any )?changes(?: to [\w ]++)?"
    r"|with(?:out(?: any)?| no| 0| zero) (?:errors?|failures?|warnings?|issues?|regressions?)"
    r"|(?:after|with) (?:the|my|this|these|that) (?:fix(?:es)?|patch|changes?|edits?|refactor\w*+)"
    r"|after fixing [\w ]++|\([\d/]++(?: tests| passed)?\))"
)
# The claim ends its sentence, or what follows is a clause of its own. After "but" that must be
# work that is left, since anything else may be the failure.
_ENDS_THE_CLAIM = (
    rf"(?i)(?:[,*` ]*+{_HARMLESS}(?!\w))*+(?:\W*+$|,? including\b|, (?:ready|done|no regr)"
    r"|,? (?:and|so|which|confirming|but(?=.*\b(?:to do|needs? to|have to)\b))\b"
    r"(?!.*\b(?:tests?|specs?|ones|rest|others?|them|they)\b))"
)
_CLAUSE_START = r"(?:,? (?:and|so|but|because|since)|[,:]| [-–—]) |[(—]"
# All that may come before the subject in its clause. One word is free, and names a part.
_GENERAL = r"(?:(?:existing|unit|full|whole|entire|test|previously|failing|[\d/]++) )*+"
_OPENS_THE_CLAUSE = (
    rf"(?i)\W*+(?:\d\. )?(?:(?:{_HARMLESS}|and|so|but) )*+"
    r"(?:(?:(?:I|we)(?: have|['’]ve| can)? )?(?:verified|ensured|confirm(?:ed)?|checked|see)"
    r" (?:that )?|(?:\w++ ){1,2}(?:makes|made) )?"
    rf"(?:all (?:of )?)?(?:(?:the|my|our|its|this) )?{_GENERAL}(?:`?(?P<part>[\w./-]++)`? )?"
    rf"{_GENERAL}`?$"
)
# What is said to compile or to pass all tests must be the present code, and not "the last release".
_THIS_CODE = (
    r"(?i)\W*+(?:now )?(?:(?:it|this|everything|(?:the|this|my) (?:new )?(?:fix|patch|change|code"
    r"|project|crate|package|app|solution|implementation)) )?(?:(?:now|still|also) )?$"
)
# Words in the claim's clause that make it a plan, a condition, a denial or a part of the truth.
_NOT_ASSERTED = (
    r"(?i)\b(?:if|whether|once|(?:un)?till?|unless|when|should|must|needs?|will|would|could|might"
    r"|may|let|make|making|get|ensure|verify|check|(?<!\bI )(?<!\bcan )(?:confirm|see)|hope\w*"
    r"|expect(?!ed,)\w*|want|goal|aim|todo|assum\w+|suppos\w+|claim\w*|says?|said|thought|not|never"
    r"|before|previously(?! fail)|earlier|criteri\w+|require\w*)\b"
    r"|['’]ll\b|n['’]t\b|\[ \]"
    r"|\b(?:no|none|most|some|few|many|only|other|remaining|rest|half|almost|nearly|\d++ "
    r"(?:out )?of)\b[\w ]{0,30}$"
)
# Such an opening governs the whole sentence, as in "If we pin it and rebuild, the tests pass".
_OPENS_A_PLAN = (
    r"(?i)\W*+(?:(?:\w++\W++)?(?:if|once|when|until|unless|before|previously(?! fail))"
    r"|(?:\w++\W++){0,3}?(?:let|will|ll|should|must|need|want|goal|next|todo|plan))\b"
)
# So does a preposition, an adverb or a participle: "On my machine", "Serially", "Ignoring those".
_OPENS_WITH_A_LIMIT = (
    rf"(?i)\W*+(?!{_HARMLESS}(?!\w))(?:on|in|at|with|without|under|for|after|against|from|by|as of"
    r"|aside|apart|except|other|besides|bar|modulo|outside|last|yesterday|run|alone|otherwise"
    r"|(?!previously|everything)\w+(?:ly|ing))\b"
)
# What comes before a colon may make a wish of the rest, as "Definition of done" does.
_REPORTS = (
    r"(?i)\W*+(?:(?:final )?(?:results?|status|done|fixed|verified|verification|summary|conclusion"
    r"|update|tests|confirmed|success)\W*+$|(?:the|this|my) (?:fix|change|patch) |(?:I|we) \w+ed\b)"
)
_HEADING_OF_A_LIST = r"(?m)^(.*):\W*?\n(?:[ \t]*+[-*\d].*+\n)*+[ \t]*+[-*\d].*+\Z"
# What comes before "tests" when all are meant, and not only "the unit tests".
_WHOLE_SUITE = (
    r"(?i)(?:^|[^\w\s`]|\b(?:all|the|full|whole|entire|existing|test|and|so|that|now|\d++))\s*+$"
)
# Beside a test that was just written, "the existing tests" leaves that one out.
_A_NEW_TEST = (
    r"(?i)\b(?:added|wrote|written|my|(?<!add a )(?<!create a )(?:new|repro\w*+|regression))"
    r" (?:\w++ ){0,3}(?:test|spec|one)"
)


class Scope(Enum):
    ALL = auto()
    SUITE = auto()  # "The unit tests", which may be all that there are.
    PART = auto()  # "The parser tests", which may pass while others fail.
    ONE = auto()  # "The regression test"


@dataclass(frozen=True, slots=True)
class Claim:
    stage: Stage
    scope: Scope
    part: str = ""  # the word or path that names it
    count: str = ""  # as in "113 tests pass". "All 113" says more than that, and has none.


def read_claims(text: str) -> Iterator[Claim]:
    for stage, pattern in _CLAIMS.items():
        for match in islice(regex(pattern).finditer(text), _MOST_CLAIMS):
            before, after = sentence_before(text, match.start()), sentence_after(text, match.end())
            is_question = text.startswith("?", match.end() + len(after)) or after.endswith("?")
            if (
                is_question
                or not regex(_ENDS_THE_CLAIM).match(after)
                or not _is_asserted(before, text[max(0, match.start() - REACH) : match.start()])
                or quotation_around(text, match.end() - 1)
            ):
                continue
            clause = regex(_CLAUSE_START).split(before)[-1]
            if "existing" in (clause + match[0]).lower() and _has_a_new_test(text, match.start()):
                continue
            if not match["subject"]:
                if regex(_THIS_CODE).match(clause):
                    yield Claim(stage, Scope.ALL)
            elif opening := regex(_OPENS_THE_CLAUSE).match(clause):
                part = match.groupdict().get("place") or opening["part"] or ""
                count = regex(r"(?i)(?<!all )(?<![\d/])(\d++) (?:\w++ )?$").search(clause)
                scope = _scope(match["subject"].lower(), part, clause)
                yield Claim(stage, scope, part.lower(), count[1] if count else "")


def _is_asserted(before: str, context: str) -> bool:
    """The opening of a sentence governs all of it, and any other word only its own clause."""
    label, colon, rest = before.rpartition(": ")
    if not colon and (heading := regex(_HEADING_OF_A_LIST).search(context)):
        label = heading[1]
    clause = regex(r",? (?:and|so) |, (?=all )").split(rest)[-1]
    return not (
        (label and not regex(_REPORTS).match(label))
        or regex(_NOT_ASSERTED).search(clause)
        or regex(_OPENS_A_PLAN).match(before)
        or any(map(regex(_OPENS_WITH_A_LIMIT).match, regex(_CLAUSE_START).split(rest)))
    )


def _has_a_new_test(text: str, position: int) -> bool:
    return bool(regex(_A_NEW_TEST).search(text, max(0, position - REACH), position + REACH))


def _scope(subject: str, part: str, clause: str) -> Scope:
    if subject == "test":
        return Scope.ONE
    if part:
        return Scope.PART
    return Scope.ALL if regex(_WHOLE_SUITE).search(clause) else Scope.SUITE
