"""Rules for a result that the writer does not offer as the value of the calculation."""

from __future__ import annotations

from ultimatethinking.prose.calculation.labels import is_wordy
from ultimatethinking.prose.calculation.rules.table import Suspect, Table, things_counted
from ultimatethinking.prose.calculation.tokens import OF
from ultimatethinking.prose.surroundings import regex

NOT_CLAIMED: Table[Suspect, object] = Table()
rule = NOT_CLAIMED.rule

_OTHER_ARITHMETIC = (
    r"\b(?:in (?:binary|octal|hex\w*)\b(?! (?:search|tree|size|file))|(?:binary|octal|hex)[:,)]"
    r"|base[- ]?(?:[2-9]|1[1-6])\b|[bp]?mod(?:ulo|ular|ulus)?\b|xor|bitwise|boolean|concat"
    r"|as strings|overflow(?:s|ed|ing)?\b(?! (?:conn|pool|queue|slot|the|our|it))|underflow"
    r"|wrap(?:s|ped|ping|around)?\b|saturat(?:ing|es at|es to)|clamp|capped|the cap\)|floored"
    r"|inclusive|compound(?:ed|ing)|in a double|(?:in|as) an? (?:unsigned|signed|byte)\b"
    r"|(?<!as )(?:[ui]|u?int)(?:8|16|32|64)(?:_t)?\b|(?:8|16|32|64)[- ]bit (?:arith|math|int|reg)"
    r"|o'clock|semver|float(?:ing|s|32|64)?\b(?= ?(?:point|math|arith|precision|,)))|进制"
)
_OTHER_NUMBER_SYSTEM = (
    r"\b(?:[bp]?mod(?:ulo|ular|ulus)?\b(?![._])|congruen|residue|equiv\b|(?:this|the) ring\b(?! b)"
    r"|ring of|z\}?_\{?\d|hour clock"
    r"|operation (?:\S+ )?(?:is )?defined"
    r"|gf\(|nim\b|(?:custom|binary|new|defined|given|this) operation\b"
    r"|base[- ]{0,2}(?:[2-9]|1[1-6]|two|three|four|five|six|seven|eight|nine|twelve|[bkn])\b)"
    r"|≡|(?<![\w.])\d+_\{?\d\d?\b"
)
_COMPARISON = (
    r"\b(?:more|less|fewer|than|over|under|short|above|below|beyond|past|too|away|off|extra|times"
    r"|faster|slower|higher|lower|longer|shorter|larger|smaller|bigger|of)\b"
)
_COMPARISON_REACH = 30
# A digit, with ten borrowed for it, is less than this.
_COLUMN_LIMIT = 20
_NAMING_WORD = (
    r"\b(?:(?:step|phase|stage|option|version|port|shard|node|line|page|item|issue|pr|case|test"
    r"|part|section|chapter|thought|task|sprint|tier|level|figure|table|code|status|id|day|week"
    r"|run|round|http|python|java|raid|cidr|release|branch|worker|core|partition|batch|year"
    r"|equation|row|column|angle|term)s?"
    r"|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?) \(?$"
)
_PROPER_NAME = (
    r"\b(?!(?:So|Then|Thus|Hence|Therefore|Since|Because|And|But|Now|Also|Only|About|Total|Sum"
    r"|Needs?|Gives|Leaves|Takes|Costs?) )[A-Z][A-Za-z]+ $"
)


@rule("In a u8, 200 + 100 = 44.")
def sentence_names_other_arithmetic(s: Suspect) -> bool:
    return s.around.sentence_has(_OTHER_ARITHMETIC)


@rule("Work modulo 11. Then 6 * 5 = 8.")
def passage_names_other_arithmetic(s: Suspect) -> bool:
    whole = all(amount.numeral.step == 1 for amount in s.equation.amounts)
    return whole and s.is_pure and s.around.mentions(_OTHER_NUMBER_SYSTEM)


@rule("The remainder of the days: 100 ÷ 7 = 2.")
def remainder_in_place_of_quotient(s: Suspect) -> bool:
    divides = "/" in s.symbols or s.equation.is_reversed or s.around.follows("remainder is $")
    return divides and s.is_pure and s.around.sentence_has("remainder")


@rule("5 + 4 = 13, so write 3 and carry 1.")
def one_column_of_a_longer_sum(s: Suspect) -> bool:
    """Its base, or what was carried into it, may go unsaid."""
    is_column = all(amount.is_bare and amount.value < _COLUMN_LIMIT for amount in s.operands)
    return is_column and s.is_pure and s.around.sentence_has(r"\b(?:carry(?: over)? \d|borrow)")


@rule("For a right angle we would need 4 + 9 = 16.")
def stated_as_a_requirement(s: Suspect) -> bool:
    wanted = (
        r"\b(?:would (?:need|have to have)|must have|want|to make|(?:brackets|parentheses) in) $"
    )
    return s.is_pure and s.around.ends_bare and s.around.follows(wanted)


@rule("My earlier 12 * 12 = 124 threw the total off.")
def recalled_from_earlier(s: Suspect) -> bool:
    return s.around.follows(r"\b(?:earlier|previous|old)(?: \w+)?:? $")


@rule("The probability of rolling 6 + 6 = 1/36")
def calculation_names_an_outcome(s: Suspect) -> bool:
    counted = r"\b(?:probability|chance|odds|ways|number|count|cases) (?:of|for|to) (?:[a-z]+ )?$"
    return s.is_pure and not s.result.label.nouns and s.around.follows(counted)


@rule("3 × 4 is 10 more than we have.")
def result_is_a_difference(s: Suspect) -> object:
    return s.equation.worded and regex(_COMPARISON).search(s.around.after[:_COMPARISON_REACH])


@rule("The next prime above 2^5 + 2 is 37.")
def subject_is_not_the_calculation(s: Suspect) -> bool:
    """ "Is" belongs to the subject of its clause, which the calculation may only describe."""
    if not s.equation.worded or s.left.is_figure or OF in s.symbols:
        return False
    if s.equation.is_chained or s.around.follows_equals_sign():
        return True
    return s.around.follows_preposition() or (
        s.equation.relation.endswith(("is", "be")) and not s.around.opens_clause()
    )


@rule("With 4 × 8 GPUs batch = 48")
def label_runs_into_the_subject(s: Suspect) -> bool:
    return (
        not s.left.is_figure and is_wordy(s.operands[-1].label) and s.around.follows_preposition()
    )


@rule("See steps 1 + 2 = 45 s")
def first_number_is_a_name(s: Suspect) -> bool:
    return _may_list_names(s) and s.around.follows(_NAMING_WORD)


@rule("React 17 + 18 = 40 KB")
def first_number_is_a_version(s: Suspect) -> object:
    is_pair = len(s.left.tokens) == 3 and s.operands[-1].is_bare
    labelled = s.result.end > s.result.digits_end
    named = regex(_PROPER_NAME).search(s.around.near_as_written)
    return _may_list_names(s) and is_pair and labelled and named


def _may_list_names(s: Suspect) -> bool:
    joined = bool(s.symbols) and s.symbols <= {"+", "-", "/"}
    return joined and s.operands[0].is_bare and not s.equation.is_chained


# Two figures with no operator.


@rule("So 3 + 4 = 7 = 70% of the class.")
def figures_are_not_both_measures(s: Suspect) -> bool:
    """Only units convert, and a share that was just worked out: 45 / 60 = 0.75 = 75%."""
    if not s.is_conversion:
        return False
    source = s.operands[0]
    if s.result.label.percent:
        return not (s.equation.is_chained and source.is_bare and source.value < 1)
    return not source.label.units or not s.result.label.units


@rule("2 GB RAM = 1800 MB heap")
def figures_count_different_things(s: Suspect) -> bool:
    first, second = things_counted(s.operands[-1]), things_counted(s.result)
    differ = bool(first) and first.isdisjoint(second)
    return s.is_conversion and differ and (bool(second) or not s.operands[0].label.rate)


@rule("1 day and 50 hours = 4440 minutes")
def figure_is_the_last_of_its_parts(s: Suspect) -> bool:
    unchained = s.is_conversion and not s.equation.is_chained
    return unchained and s.around.follows(r"^[^=]*\d ?[a-z]+(?:,|,? and) $")


# A figure first and its calculation second, as in `1024 = 2^10`.


@rule("Option 10 = 3 × 4")
def figure_names_a_case(s: Suspect) -> bool:
    equation, label = s.equation, s.result.label
    if not equation.is_reversed:
        return False
    if equation.is_chained or not s.around.opens_clause() or label.nouns or label.units:
        return True
    return equation.worded and OF not in s.symbols
