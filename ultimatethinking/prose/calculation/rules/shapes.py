"""Rules for equations whose shape alone shows that the sides are not meant to be equal."""

from __future__ import annotations

from ultimatethinking.prose.calculation.evaluate import QUOTIENTS
from ultimatethinking.prose.calculation.reader import Side
from ultimatethinking.prose.calculation.rules.table import Suspect, Table, things_counted
from ultimatethinking.prose.calculation.tokens import Amount, Operator
from ultimatethinking.prose.surroundings import regex

NO_CALCULATION: Table[Suspect, object] = Table()
rule = NO_CALCULATION.rule

# A mixed number such as 1-3/4 has a small numerator.
_LARGEST_NUMERATOR = 7
_SHAPE = r"(?:rectangle|grid|board|matrix|box|prism|tile|domino|block|region|subgrid)s?"


@rule("3x replicas × 2 zones = 5 racks")
def factor_without_a_factor_as_result(s: Suspect) -> bool:
    return any(amount.label.factor for amount in s.operands) and not s.result.label.factor


@rule("So 40 × 8 = 16x more than we need.")
def factor_from_no_quotient(s: Suspect) -> bool:
    return s.result.label.factor and not (s.symbols & QUOTIENTS or s.operands[0].label.factor)


@rule("€10 + €5 = $17")
def two_currencies(s: Suspect) -> bool:
    return len({amount.currency for amount in s.equation.amounts} - {""}) > 1


@rule("(5,7) + (1,5) = (6,12)")
def point_or_tuple(s: Suspect) -> bool:
    brackets = {t.start for t in s.left.tokens if isinstance(t, Operator) and t.symbol in "()"}
    return any(a.numeral.parts and {a.start - 1, a.end} <= brackets for a in s.operands)


@rule("5 × 2 = 8-12")
def range_of_values(s: Suspect) -> bool:
    return _has_range(s.right) or (_has_range(s.left) and s.right.tokens[0] is s.result)


def _has_range(side: Side) -> bool:
    """A bare hyphen that may be no minus: the range `3-5`, the mixed number `1-1/2`."""
    tokens = side.tokens
    for index in range(1, len(tokens) - 1):
        low, dash, high = tokens[index - 1 : index + 2]
        if not (isinstance(dash, Operator) and dash.symbol == "-" and dash.tight):
            continue
        before = tokens[index - 2] if index > 1 else None
        if isinstance(before, Operator) and before.tight and before.symbol in "+-^/":
            continue
        if isinstance(low, Amount) and isinstance(high, Amount):
            after = tokens[index + 2] if index + 2 < len(tokens) else None
            divided = isinstance(after, Operator) and after.symbol == "/"
            if low.value < high.value or (divided and high.value <= _LARGEST_NUMERATOR):
                return True
    return False


@rule("60/40 = 80% of the gains")
def split_of_a_hundred(s: Suspect) -> bool:
    slashed = s.symbols == {"/"} and all(operator.tight for operator in s.left.operators)
    return slashed and sum(a.value for a in s.operands) == 100 and not s.operands[0].currency


@rule("So 5 + 5 = 1 team")
def parts_make_one_thing(s: Suspect) -> bool:
    result = s.result
    if s.left.is_figure or not s.right.is_figure or s.symbols & {"-", *QUOTIENTS}:
        return False
    new_things = things_counted(result).difference(*map(things_counted, s.operands))
    return result.value == 1 and bool(new_things) and not (result.label.rate or result.currency)


@rule("2 reads + 1 write = 5 ms")
def cost_of_a_bundle(s: Suspect) -> bool:
    if s.left.is_figure or not s.right.is_figure or not s.symbols <= {"+", "/"}:
        return False
    if not s.operands[0].label.nouns:
        return False
    if any(amount.label.rate or amount.currency or amount.is_bare for amount in s.operands):
        return False
    no_units = not any(amount.label.units for amount in s.operands)
    return bool(s.result.currency or (s.result.label.units and no_units))


@rule("224x224 / 16 = 14x14")
def width_and_height(s: Suspect) -> object:
    if s.symbols & {"+", "-"} or s.around.trailing.lstrip(" )").startswith("="):
        return False
    return regex(r"[x×].*= ?\(?\d+(?: ?[x×] ?\d+)+$").search(s.around.inside)


@rule("- 3x3 squares = 4")
def size_of_the_thing_counted(s: Suspect) -> bool:
    first, last = s.operands[0], s.operands[-1]
    is_square = len(s.left.tokens) == 3 and s.symbols == {"*"} and first.value == last.value
    return is_square and first.is_bare and bool(last.label.nouns) and s.result.is_bare


@rule("Number of 1 × 2 rectangles = 12")
def size_of_a_shape(s: Suspect) -> object:
    """The result measures or counts the shape, and need not be its area."""
    nouns = s.operands[-1].label.nouns
    is_shape = bool(nouns) and regex(_SHAPE).fullmatch(nouns[0])
    is_size = s.symbols == {"*"} and s.operands[0].is_bare and s.result.is_bare
    return is_size and (is_shape or s.around.follows(r"\b(?:in|of|on|for) an? $"))


@rule("Here 3 * 4 = 3 + 4 + 3 × 4.")
def operation_being_defined(s: Suspect) -> bool:
    """A puzzle gives `*` a meaning of its own, and the right side spells it out."""
    if len(s.operands) != 2 or s.symbols != {"*"} or s.right.is_figure:
        return False
    return {amount.value for amount in s.operands} <= {amount.value for amount in s.right.amounts}


@rule("4(9 tokens) = 4(2 credits)")
def exchange_of_things(s: Suspect) -> bool:
    mine, theirs = (
        {thing for amount in side.amounts for thing in things_counted(amount)}
        for side in (s.left, s.right)
    )
    return not s.right.is_figure and bool(mine and theirs) and mine.isdisjoint(theirs)
