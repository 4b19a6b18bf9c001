"""Rules that weigh the last reading left: where the wording is doubtful, a wide gap is no slip."""

from __future__ import annotations

from ultimatethinking.prose.calculation.labels import is_wordy
from ultimatethinking.prose.calculation.rules.table import Mismatch, Table, things_counted
from ultimatethinking.prose.calculation.tokens import OF, Amount
from ultimatethinking.prose.calculation.tolerance import SLIP, is_misplaced_point
from ultimatethinking.prose.numerals import write_number
from ultimatethinking.prose.surroundings import regex

DOUBTS: Table[Mismatch, object] = Table()
rule = DOUBTS.rule

# Each of these is a number of times by which the stated figure is off.
_CLOSE = 1.25
_ROUNDED_PERCENTAGE = 1.05
# The least that an unknown word for "hundred", "thousand" or "milli" would explain, less a slip.
_UNKNOWN_SCALE = 50
_UNRELATED_MEASURE = 100
# What is lost by forgetting bits, hours, minutes or a binary prefix, and how nearly it must match.
_UNIT_MIX_UPS = (8, 24, 60, 3600, 1024)
_MIX_UP_TOLERANCE = 0.005
# A coefficient in algebra is a small whole number.
_LARGEST_COEFFICIENT = 9

# English plurals and a few abbreviations name things. Any other word is not understood.
_THING = r"(?!mil|[bt]r?il|kilo|mega|giga|tera|micro|nano)[a-z]{2,}s|req|conn|msg|op"
_RATIO_WORDS = r"speed|fast|slow|factor|ratio|improve|gain|overhead|amplif|compress|more|less"
_CONTRAST = (
    r"\b(?:should|actually|really|expected|but|not|wait|no|correct\w*|it is|it's|instead of"
    r"|rather than)\b[^\d]{0,32}"
)
_REJECTION = (
    r"\b(?:false|contradict|impossible|absurd|inconsisten|incorrect|invalid|extraneous|reject"
    r"|discard|no (?:\w+ )?solution|rule[sd]? (?:\w+ )?out|fails|cannot (?:be|happen)"
    r"|neq?\b|mistake|violat|no such|flawed|nope|no good)"
    r"|(?:\bnot|n't|\bnever) (?:\w+ )?(?:true|correct|valid|possible|equal|satisf|hold|work|match"
    r"|consistent|balance|solution|the case|check out|a root)|≠|!=|\\not\b|[(,] ?no[).]|[❌✗✘]"
)
# Only formulas and these words may stand between a bare equation and the words that reject it.
_LEADS_TO_REJECTION = (
    r"(?:[^a-z]|\\[a-z]*+|\b(?:[a-z]|which|this|that|it|is|does|do|doesn|isn|an|the|so|but|and|or"
    r"|since|thus|hence|therefore|however|clearly|obviously|also|again|we|get|has|have|gives|leads"
    r"|to|simplif\w+|statement|equality|result\w*|in|true|there|are|can|left|hand|side|our"
    r"|assumption|was)\b)*+"
)
_TRIES_CANDIDATES = (
    r"\b(?:equations?|substitut|plug|satisf|suppose|assum|candidate|pythagor|triples?\b"
    r"|condition|[a-z] ?= ?-?\d)"
)
_SUBSTITUTES = (
    r"\b(?:if|when|try\w*|test\w*|set\w*|plug\w*|substitut\w+|check\w*)\b.*(?:=|\d, ?-?\d)"
    r"|\b[a-z] ?= ?-?\d+_? ?(?:gives|yields|makes|:)|\b(?:we get|becomes) $"
)
_DOUBTFUL = r"\b(?:no|not|never|cannot|nonzero|must|too \w+|(?:less|greater) than)\b|n't"
# "x = 4 gives 16 - 8 = 5" reads as a chain, but its first link only names what is tried.
_VALUE_GIVES = r"\d_? (?:gives(?: us)?|yields|makes) $"
_NAMES_A_CANDIDATE = (
    r"\b(?:option|choice|candidate|answer|case|guess|try|trying|testing|checking|sides|lengths"
    r"|point|pair|triple)s?(?: of| are)? \(?(?:[a-h]|[ivx]{1,3}|-?\d+)\b"
    r"|(?:^|\n)\W{0,3}[a-h][):]|\(-?\d+, ?-?\d"
)
_CANDIDATE_REACH = 80
_DISMISSAL = (
    r"\b(?:eliminat|exclud|dismiss|cross\w* (?:\w+ )?o(?:ut|ff)|(?:is|are) out\b(?! of)|move on"
    r"|try (?:the next|another)|too (?:small|large|big|low|high))"
    r"|(?:\bnot|n't) (?:an?|the|on|it|lie|form|qualify)\b"
)
_INFERENCE = r"\b(?:so|hence|thus|therefore|(?:which|this|that) (?:means|shows)|meaning)\b"
# These verdicts show by themselves that something was on trial.
_FAILS_A_TEST = (
    r"(?:\bnot|n't) (?:(?:form|make|lie|be) )?(?:an? |the |on the )?(?:right[- ](?:angle|triangle)"
    r"|pythagorean|(?:root|zero) of|line\b|circle|curve|parabola|plane\b|collinear|perpendicular"
    r"|orthogonal|answer)"
    r"|\b(?:eliminate|exclude|cross out) (?:(?:this|that) )?(?:option|choice|candidate|answer)"
    r"|\b(?:eliminate|exclude|cross out) \(?[a-e][).]|\bno right[- ](?:angle|triangle)"
    r"|\b(?:option|choice) \(?\w\)? (?:is|can be) (?:out\b|eliminated|excluded)"
    r"|\b(?:lines|planes) (?:are parallel|(?:never|do not|don't) (?:meet|intersect|cross))"
)
_PUTS_TO_THE_TEST = (
    r"(?:\b(?:check|see|test|verify|determine)\w* (?:if|whether)|\bin(?:to)? (?:the |both )?"
    r"(?:\w+ )?equations?\b|\bwould (?:mean|imply|require))(?:[^.]|\.\d){0,160}$"
)


@rule("12 * 12 = 124, no, 144.")
def right_value_follows(m: Mismatch) -> bool:
    right = write_number(m.value).removeprefix("about ")
    rest = f"{m.around.after} {m.around.next_sentence}".replace(",", "")
    return any(
        rest.startswith(right, cue.end()) and not rest[cue.end() + len(right) :][:1].isdigit()
        for cue in regex(_CONTRAST).finditer(rest)
    )


def _may_be_candidate(m: Mismatch) -> bool:
    """After `name =` the writer is working out a value, and not trying whether two sides agree."""
    is_chained = m.equation.is_chained and not m.around.follows(_VALUE_GIVES)
    return m.is_pure and not is_chained and not m.around.follows_equals_sign()


@rule("1^2 + 2^2 = 3^2\n1 + 4 = 9\nThis is not true.")
def candidate_is_rejected_next(m: Mismatch) -> object:
    onward = m.around.onward
    rejection = regex(_REJECTION).search(onward) if _may_be_candidate(m) else None
    return rejection and regex(_LEADS_TO_REJECTION).fullmatch(onward, 0, rejection.start())


@rule("Take n = 2. Then 2^2 + 1 = 7. We compare them, and n = 2 does not work.")
def candidate_is_rejected_later(m: Mismatch) -> object:
    is_trial = _may_be_candidate(m) and m.around.mentions(_TRIES_CANDIDATES)
    return is_trial and regex(_REJECTION).search(m.around.onward)


@rule("If a = 1, we have 1 + 1 = 1, so a must be larger.")
def candidate_leads_to_a_denial(m: Mismatch) -> object:
    """Just after a value is put in, any denial may be the verdict on that value."""
    around = m.around
    is_trial = _may_be_candidate(m) and around.ends_bare and around.follows(_SUBSTITUTES)
    return is_trial and regex(_DOUBTFUL).search(f"{around.after} {around.next_sentence}")


def _may_be_a_target(m: Mismatch) -> bool:
    """What a candidate must reach is a bare whole number. Decimals or a label were worked out."""
    return _may_be_candidate(m) and m.around.ends_bare and m.stated.denominator == 1


@rule("Choice B: 3 + 9 = 14, and we eliminate it.")
def named_candidate_is_dismissed(m: Mismatch) -> object:
    around = m.around
    is_named = regex(_NAMES_A_CANDIDATE).search(around.leading[-_CANDIDATE_REACH:].lower())
    if not (is_named and _may_be_a_target(m)):
        return False
    verdict = f"{around.after} {around.next_sentence}"
    return regex(_DISMISSAL).search(verdict) or regex(_REJECTION).search(verdict)


@rule("Here 9 + 25 = 49, so it is not a right triangle.")
def conclusion_is_that_a_test_failed(m: Mismatch) -> object:
    verdict = f"{m.around.after} {m.around.next_sentence}"
    inference = regex(_INFERENCE).search(verdict) if _may_be_a_target(m) else None
    return inference and regex(_FAILS_A_TEST).search(verdict, inference.end())


@rule("3(2) + 1 = 8\n7 = 8")
def both_values_are_set_side_by_side(m: Mismatch) -> bool:
    values = {write_number(m.value), write_number(m.stated)}
    pairs = regex(r"(?<![\d.])(-?[\d.]*\d) ?[=<>] ?(-?[\d.]*\d)").findall(m.around.trailing)
    return _may_be_candidate(m) and any(set(pair) == values for pair in pairs)


@rule("Put the first choice into the equation: 5(3) - 7 + 6 = 0")
def candidate_is_put_to_the_test(m: Mismatch) -> object:
    """The verdict may come only in the next thought."""
    whole = _may_be_candidate(m) and m.stated.denominator == 1
    return whole and regex(_PUTS_TO_THE_TEST).search(m.around.leading.lower())


@rule("So 5 + 7 = 4s.")
def lone_letter_on_the_result(m: Mismatch) -> bool:
    """With nothing else to show that it is a unit, it is one only if the figure is about right."""
    result = m.result
    if not result.has_glued_letter or not all(amount.is_bare for amount in m.operands):
        return False
    if result.label.factor:
        return not m.around.sentence_has(_RATIO_WORDS)
    if result.label.scale > 1 and not m.reading.style.multiplier_implied:
        return m.is_far_off
    is_coefficient = result.numeral.step == 1 and result.numeral.value <= _LARGEST_COEFFICIENT
    return is_coefficient or m.times_off > _CLOSE


@rule("20 + 4 = 3 times her age")
def small_result_may_be_a_coefficient(m: Mismatch) -> object:
    """The word or bracket after it may stand for an unknown, or say what else it counts."""
    is_small = m.stated > 0 and max(m.stated.as_integer_ratio()) <= _LARGEST_COEFFICIENT
    if not (is_small and m.stated * SLIP < m.value and m.is_pure and m.is_far_off):
        return False
    return regex(r"\)? ?[a-z(\[]").match(m.around.after)


@rule("2y + 3y = 35 years")
def letters_in_a_sum_may_be_variables(m: Mismatch) -> bool:
    all_letters = all(amount.has_glued_letter for amount in m.operands)
    return all_letters and not m.symbols.isdisjoint("+-") and m.times_off >= SLIP


@rule("25000 × 80 = 2 млн запросов")
def unknown_word_may_scale(m: Mismatch) -> bool:
    """The word after a number may be a multiplier in another language, or an unknown unit."""
    if m.times_off < _UNKNOWN_SCALE or not m.value or not m.stated:
        return False
    left, right = (
        {word for amount in side.amounts for word in _unknown_words(amount)}
        for side in (m.left, m.right)
    )
    return left != right


def _unknown_words(amount: Amount) -> list[str]:
    label = amount.label
    # After a known unit a word says what is measured, as in "5 GB disk", and cannot scale it.
    candidates = () if label.terms and not label.rate else label.nouns[: 1 + label.rate]
    return [word for word in candidates if not regex(_THING).fullmatch(word)]


@rule("2 atm × 3 = 88 psi")
def unknown_symbols_may_convert(m: Mismatch) -> bool:
    """A symbol that gives way to another word may be a unit that the vocabulary lacks."""
    left, right = (
        {noun for amount in side.amounts for noun in amount.label.nouns[:1]}
        for side in (m.left, m.right)
    )
    is_converted = bool(right) and left.isdisjoint(right) and any(map(_is_symbol, left))
    return is_converted and m.times_off > _CLOSE


def _is_symbol(word: str) -> bool:
    return bool(
        regex(r"atm|bar|psi|mol|[a-zµ]?[A-ZΩ][a-z]?|[kMG]eV|[^aeiouy\W]{2,3}(?<!s)").fullmatch(word)
    )


@rule("3 cows + 2 chickens = 16 legs")
def things_added_have_their_own_worth(m: Mismatch) -> bool:
    """Each thing may stand for its price, its size or a variable, and not for one."""
    things = [things_counted(amount) for amount in (*m.operands, m.result)]
    is_sum = bool(m.symbols) and m.symbols <= {"+", "-"} and bool(m.operands[0].label.nouns)
    return is_sum and any(thing != things[0] for thing in things) and m.times_off > SLIP


@rule("1/4 + 1/2 = 30 apples")
def share_is_given_as_a_count(m: Mismatch) -> bool:
    if not m.right.is_figure or m.result.label.percent or not things_counted(m.result):
        return False
    is_fraction = "/" in m.symbols and all(amount.is_bare for amount in m.operands)
    if is_fraction and 0 < m.value < 1 < m.stated:
        return m.times_off > SLIP
    return all(amount.label.percent for amount in m.operands)


@rule("So 2 × 4 gives 50 ms.")
def sign_is_a_word(m: Mismatch) -> bool:
    return m.equation.worded and not m.is_conversion and m.is_far_off


@rule("Throughput at 4 × 8 = 900")
def calculation_follows_a_preposition(m: Mismatch) -> bool:
    return not m.is_conversion and m.around.follows_preposition() and m.is_far_off


@rule("4 × 8 GPUs batch size = 500")
def label_may_be_a_clause(m: Mismatch) -> bool:
    return not m.is_conversion and any(is_wordy(a.label) for a in m.operands) and m.is_far_off


@rule("So 24/7 = 168 hours a week")
def slashes_may_list(m: Mismatch) -> bool:
    """As in 24/7, 401/403, or the dates in 3/15 - 3/10."""
    operands = m.operands
    if "/" not in m.symbols or not m.is_far_off:
        return False
    if any(a.numeral.step != 1 or (a.label.terms and not a.label.units) for a in operands):
        return False
    if m.symbols == {"/"} and all(operator.tight for operator in m.left.operators):
        return len(operands) > 2 or bool(operands[0].value % operands[1].value)
    return m.symbols <= {"/", "+", "-"} and any("day" in a.label.units for a in m.equation.amounts)


@rule("3 × 20 requests = 450 ms")
def count_is_given_as_its_cost(m: Mismatch) -> bool:
    no_units = not any(amount.label.units for amount in m.operands)
    return bool(m.operands[-1].label.nouns and m.result.label.units) and no_units and m.is_far_off


@rule("So 2 = 3 + 4.")
def figure_first_is_far_off(m: Mismatch) -> bool:
    """Far off, it may name something. A longer product is a factorization all the same."""
    factorizes = m.symbols <= {"*", "^"} and len(m.operands) > 2 and m.stated > _LARGEST_COEFFICIENT
    return m.equation.is_reversed and m.times_off > SLIP and not factorizes


@rule("493 is 26% of 1870")
def percentage_is_the_rounded_figure(m: Mismatch) -> bool:
    return m.equation.is_reversed and OF in m.symbols and m.times_off < _ROUNDED_PERCENTAGE


@rule("30 / 40 = 0.75 = 25% missing")
def share_is_restated_as_another(m: Mismatch) -> bool:
    is_share = m.is_conversion and m.result.label.percent
    return is_share and m.times_off > _CLOSE and not is_misplaced_point(m.value, m.stated)


@rule("4 GB = 900 MB compressed")
def measures_are_of_two_things(m: Mismatch) -> bool:
    """Two measures make a conversion if they stand alone, are close, or differ by a usual slip."""
    if not m.is_conversion or m.result.label.percent:
        return False
    equation, around = m.equation, m.around
    if equation.worded and around.follows_preposition():
        return True
    stands_alone = not equation.worded and (equation.is_chained or around.opens_clause())
    if stands_alone and not m.is_described and m.times_off < _UNRELATED_MEASURE:
        return False
    mixed_up = any(abs(m.times_off / factor - 1) < _MIX_UP_TOLERANCE for factor in _UNIT_MIX_UPS)
    close = m.times_off < (_CLOSE if m.is_described else SLIP)
    return not (close or mixed_up or is_misplaced_point(m.value, m.stated))
