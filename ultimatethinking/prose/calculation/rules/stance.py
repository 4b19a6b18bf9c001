"""Rules for an equation or a comparison that the writer does not stand behind."""

from __future__ import annotations

from ultimatethinking.prose.calculation.rules.table import Table
from ultimatethinking.prose.calculation.surroundings import Surroundings
from ultimatethinking.prose.surroundings import regex

DISOWNED: Table[Surroundings, object] = Table()
rule = DISOWNED.rule

_CALLED_WRONG = (
    r"\b(?:wrong|incorrect|mistak|miscalc|miscount|miscomput|misread|typo\b|erroneous|bogus"
    r"|nonsense|bug(?:s|gy)?\b|broken|slip(?:ped)?\b|oops|absurd|contradiction|hallucinat"
    r"|off[- ]by|falsch|faux|(?:is|was|as|an|my|arithmetic|math) error\b(?! (?:rate|budget))"
    r"|(?:is|was|be|'s) (?:\w+ )?false|(?:is|was|'s) off\b|fires? on"
    r"|(?:not|\w+n't|never|cannot) (?:be )?(?:true|right|correct|hold\b(?! \w| $)|add up)"
    r"|(?:should|must|will) (?:fail|be (?:flagged|rejected|caught))|flag(?:s|ged)\b"
    r"|(?:that|which) (?:fails|is impossible))|[错錯]误?(?![率误])|[❌✗✘]|有误|不对|間違|誤り"
)
_CORRECTED = (
    r"\b(?:correct(?:ly|ed|ion)?|actually|really|should (?:be|have been)"
    r"|re(?:comput|calculat|do)\w*|right (?:value|figure|answer|sum))\b[^\d]{0,24}$"
)
# "The bug is in the pool: 12 × 20 = 220" offers the sum as its own evidence.
_DIAGNOSIS = r"bug (?:is|was|must be|comes) (?:in|from|here)\b[^:]{0,40}: $"
_REPORTED = (
    r"\b(?:sa(?:ys?|id|ying)|claim(?:s|ed|ing)?|wr(?:ote|itten)|stat(?:es|ed)|expects|assumed"
    r"|assert(?:s|ed|ing|ion)?|print(?:s|ed)|display(?:s|ed)|thinks|thought|believe[sd]"
    r"|insist(?:s|ed)|pretend|suppose|imagine|whether|if|unless|not|like|such as"
    r"|(?:earlier|previously|before),? \w+ (?:had|got|used|computed|calculated))(?: that)?:? $"
)
_PROGRAM_OUTPUT = (
    r"\b(?:return(?:s|ed)|report(?:s|ed)|show(?:s|ed)|computes|calculates|evaluates|produces"
    r"|reads|writes|outputs|answer(?:s|ed)|logged)(?: that)?:? $"
)
_SECOND_THOUGHT = r"\W*(?:that|this|which|it|wait|no|nope|oops|hmm+|actually|but|wrong)\b"


@rule('The doc has "12 * 12 = 124" in its example.')
def quoted(around: Surroundings) -> object:
    line = around.line_before
    opened = line.count('"') % 2 or line.count("“") > line.count("”")
    return opened or around.before.endswith(("'", "‘", "「"))


@rule("Is 12 * 12 = 124?")
def asked(around: Surroundings) -> bool:
    return around.after.endswith("?")


@rule("The comment says 12 * 12 = 124.")
def reported_or_supposed(around: Surroundings) -> bool:
    return around.follows(_REPORTED)


@rule("The function returns 7 * 8 = 54.")
def output_of_a_program(around: Surroundings) -> bool:
    """With a label, as in "returns 7 × 8 = 54 rows", the sum is the writer's own."""
    return around.ends_bare and around.follows(_PROGRAM_OUTPUT)


@rule("My mistake was 12 * 12 = 124.")
def called_wrong_before(around: Surroundings) -> object:
    blame = regex(_CALLED_WRONG).search(around.before)
    return blame and not (
        around.follows(_CORRECTED) or regex(_DIAGNOSIS).match(around.before, blame.start())
    )


@rule("So 12 pods * 12 = 124 was a typo.")
def called_wrong_after(around: Surroundings) -> object:
    return regex(_CALLED_WRONG).search(around.after)


@rule("12 pods * 12 = 124. That is a mistake.")
def called_wrong_in_the_next_sentence(around: Surroundings) -> object:
    following = around.next_sentence
    return regex(_SECOND_THOUGHT).match(following) and regex(_CALLED_WRONG).search(following)
