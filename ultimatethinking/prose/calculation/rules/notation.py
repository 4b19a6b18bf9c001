"""Rules for what the reader does not understand: algebra, code, and signs that it does not know.

The reader takes the longest run of numbers and operators that it can. If anything but a plain word
or punctuation stands beside that run, the run may be only a part of the calculation.
"""

from __future__ import annotations

from ultimatethinking.prose.calculation.reader import Side
from ultimatethinking.prose.calculation.rules.table import Suspect, Table
from ultimatethinking.prose.calculation.tokens import Amount, Operator
from ultimatethinking.prose.calculation.vocabulary import KINDS, meanings_of
from ultimatethinking.prose.surroundings import regex

NOT_UNDERSTOOD: Table[Suspect, object] = Table()
rule = NOT_UNDERSTOOD.rule

# Unicode's mathematical operators, less those that compare or conclude, and the floor brackets.
_MATH_SIGNS = "∀-∳∶-≇≡≢⊂-⋿⌈-⌋"
# Between two numbers, any sign but punctuation, a comparison or an arrow may be an operator.
_UNKNOWN_SIGN = r"[^\w\s,;:.!?()\[\]=≈<>≤≥≠|—→⇒~$€£'\"-]{1,2}"
_SIGN_BEFORE = rf"""(?x)(?: [A-Za-z0-9_.#@\\$α-ω万亿千百]
  | (?: [-+*/×·÷^%&±{{}}\]{_MATH_SIGNS}] | << | >> | \d | [α-ω] | [ ][#@:] | \\[A-Za-z]+
      | (?<![\w'’/])[b-zB-HJ-Z_] | [-+*/^][^()]*\)+ | \^\([^()]*\) )[ \t]*
  | (?:[+*×÷]|[ ]/)(?<!\+\+)\s+(?:[^\W\d][\w-]*[ ]){{0,4}}
  | [ ]-[ ][^\W\d]\w*[ ]
  | [\w\]]\(+
  | [\d)][ ]?{_UNKNOWN_SIGN}[ ]?
)$"""
_SIGN_AFTER = rf"""(?x) [A-Za-z0-9_(α-ω′] | '(?![a-z]) | [ ]?\|\S | ,[ ]0\d\d | \.[\\(]
  | \.{{2,3}}\d | [ ]?:[ ]?[\d(]+(?!\d*[ ][a-z])
  | [ ]\((?![^()]*[A-Za-z]{{3}})[^()%]*[-+*/×^\\] | [ ]\([\d.]+\) | [ ]?\[[ ]?[\d(]
  | [ ]*(?:[+×·÷^%&±α-ω\\{{{_MATH_SIGNS}]|[*/](?![*/\s]*$)|<<|>>|!(?=\s*[-+*/=])|[#@][ ])
  | [ ](?:[b-zB-HJ-Z_]\b|(?:sqrt|sin|cos|tan|log|ln|exp)\b)
  | [ ]?{_UNKNOWN_SIGN}[ ]?[\d(]
"""
# A dash before one of these words opens a remark, and is no minus.
_MINUS_AFTER = (
    r" *-(?![->])(?! (?:which|that|this|so|the|it|a|an|too|well|way|not|still|but|and|we|just"
    r"|fine|ok|OK|more|less|over|under|about|enough|good|within|plenty|no)\b)"
)
_OPERATION_BEFORE = r"""(?x)(?:
    \b(?: plus|minus|times|(?:divided|multiplied)[ ]by|twice|thrice|double|triple|half|halve
      |third|quarter|fourth|fifth|tenth|percent|negative|squared?|cube|roots?|sqrt|log\w{0,6}
      |ln|lg|(?:arc)?(?:sin|cos|tan|cot|csc)h?|exp|abs|ceil(?:ing)?|floor|remainders?|digits?
      |length|len|inverse|reciprocal|xor|to[ ]the|power|choose|det|gcd|lcm
    )[ ](?:of[ ])?
  | \b(?: divisors?|factors|multiples?|zeroe?s|part|order|exponent|coefficient|numerator
      |denominator|conjugate|magnitude|absolute[ ]value|opposite|complement|derivative
      |digit[ ]sum|perimeter|diagonal|surface[ ]area|tilings
    )[ ](?:of|in)[ ]
  | (?:\d|%|percent)[ ](?:(?:more|less|fewer|greater)[ ]than|added[ ]to|subtracted[ ]from)[ ]
  | (?:%|/\d+\)?)[ ](?:of|off)[ ](?:[^\W\d]+[ ]){0,2}
)(?:(?:the|an?)[ ])?$"""
_OPERATION_AFTER = (
    r" (?:times [b-z]|plus|minus|divided|multiplied|to the (?:power|\d+\w*)"
    r"|and an? (?:half|third|quarter))\b"
)
_CODE_LINE = (
    r"^\s*(?:>>>|\$ |(?:let \w+(?= ?[=:])|const|var|def|fn|return|assert\w*|print\w*|elif|echo)\b)"
    r"|\{\s*$|\b(?:assert\w*|expect)!?\(|\bWHERE\b|&&|\|\|"
)
# Before a bracket, any other short word may be a variable or a function.
_SHORT_WORDS = (
    "is|so|and|or|of|to|be|by|as|at|in|it|for|but|get|got|has|had|was|are|the|use|now|sum|do|did"
    "|pay|add|us|on|all"
)
# Past this, "= 240!" is far more likely an exclamation.
_LARGEST_FACTORIAL = 20
# Beside a "k" or an "M" that multiplies, people write round numbers: 5k + 300.
_ROUND = 100


@rule(r"\binom{6}{4} (1/2)^6 = 15/64")
def sign_before(s: Suspect) -> object:
    return not s.equation.is_chained and regex(_SIGN_BEFORE).search(s.around.near_as_written)


@rule("12 × 20 = 200 + overhead")
def sign_after(s: Suspect) -> object:
    return regex(_SIGN_AFTER).match(s.around.line_after)


@rule("12 × 20 = 300 - reserved")
def minus_after(s: Suspect) -> object:
    return regex(_MINUS_AFTER).match(s.around.line_after)


@rule("The square root of 4 × 9 = 6.")
def operation_named_before(s: Suspect) -> bool:
    return not s.equation.is_chained and s.around.follows(_OPERATION_BEFORE)


@rule("5 × 5 = 12 and a half times two")
def operation_named_after(s: Suspect) -> object:
    return regex(_OPERATION_AFTER).match(s.around.line_after)


@rule("On average 10 + 20 = 15.")
def average_not_yet_divided(s: Suspect) -> bool:
    return "/" not in s.symbols and s.around.follows(r"\b(?:average|avg|mean)(?: of)? $")


@rule("1 × 2 ... 9 × 10 = 3628800")
def continued_from_earlier(s: Suspect) -> object:
    """An operator ends the line before, or dots stand for terms that are left out."""
    pattern = r"(?:[+×÷]\s*|\d ?(?:\.\.\.|…|!) ?)$"
    return not s.equation.is_chained and regex(pattern).search(s.around.leading)


@rule("(n) (2 + 3) = 20")
def bracket_follows_bracket(s: Suspect) -> bool:
    return s.around.inside.startswith(("(", "sqrt", "√")) and s.around.near.rstrip().endswith(")")


@rule("PV (1 + 0.05)^2 = 1000")
def bracket_follows_a_symbol(s: Suspect) -> bool:
    symbol = rf"\b(?!(?:{_SHORT_WORDS}) )[a-z]{{1,3}} $"
    return s.is_pure and s.around.inside.startswith("(") and s.around.follows(symbol)


@rule("12 × 20 = 200\n+ 40")
def continued_on_next_line(s: Suspect) -> object:
    return regex(r"[ &,]*\n[\s&,]*[+×÷] ?[\d(]").match(s.around.trailing)


@rule("x has to cover 20 * 3\n= 160")
def sign_opens_a_line(s: Suspect) -> bool:
    """Such a sign continues the formula above, which may begin well before the readable part."""
    return "\n" in s.equation.relation and not s.around.before.rstrip().endswith(("=", ":", "≈"))


@rule("5 * 4 * 3 * 2 = 5!")
def factorial(s: Suspect) -> bool:
    last = s.right.amounts[-1]
    return s.around.trailing.startswith("!") and last.is_bare and last.value <= _LARGEST_FACTORIAL


@rule("10 × 2 = 15 to 25")
def result_is_two_numbers(s: Suspect) -> object:
    paired = regex(r" (?:in|of|out of|to|or) [$~]?\d").match(s.around.trailing)
    return s.right.amounts[-1].is_bare and paired


@rule("6 × 6 = 2^2 3^2")
def factor_follows_without_a_sign(s: Suspect) -> object:
    """Powers are multiplied by writing them side by side."""
    return regex(r" \d++\^" if s.right.is_figure else r" \d").match(s.around.trailing)


@rule("(3-2), (5-2) = 1, 3.")
def lists_on_both_sides(s: Suspect) -> object:
    listed = regex(r", -?\d+(?:[,.)]|\s*$)").match(s.around.line_after)
    return listed and s.around.follows(r"[\d)], $")


@rule(r"600 + 150 = \frac{25}{2} \text{ hours}")
def unit_after_bracket(s: Suspect) -> object:
    """The reader attaches a unit or a multiplier to a number, and never to a bracket."""
    word = regex(r" (?:of an? )?([^\W\d_]+)").match(s.around.trailing)
    closed = isinstance(s.right.tokens[-1], Operator)
    return closed and word and (meanings_of(word[1]) or word[1] == "percent")


@rule("[2.5] + [3.7] = 5")
def square_brackets_round_one_number(s: Suspect) -> object:
    """They may be a list, an index or the floor function."""
    return regex(r"\[-?[\d.]+\]").search(s.around.inside + s.around.trailing[:1])


@rule("0.25 × 0.5 = 1.25 x 10-1 mol")
def exponent_without_its_caret(s: Suspect) -> object:
    return regex(r"[x×*] ?10-\d").search(s.around.inside)


@rule("27^1/3 = 3")
def root_or_power_without_brackets(s: Suspect) -> object:
    """Plain text does not show how far the root sign or the exponent reaches."""
    return regex(r"\^\d/\d|√[\d.^]+ ?[-+] ?\d").search(s.around.inside)


@rule("let x = 3 * 4 = 13;")
def line_of_code(s: Suspect) -> object:
    return regex(_CODE_LINE).search(f"{s.around.line_before}0{s.around.line_after}")


@rule("w=2*3 h=7")
def list_of_settings(s: Suspect) -> bool:
    """The word before the sign is the next key, and no unit."""
    last = s.operands[-1]
    touches_sign = last.end > last.digits_end + 1 and s.right.start == last.end + 1
    return touches_sign and s.around.before.endswith("=")


@rule("So 4h = 200 minutes, where h is one lap.")
def letter_is_a_variable_nearby(s: Suspect) -> bool:
    letters = {amount.label.letter for amount in s.equation.amounts} - {""}
    if regex(r"\dx\d").search(s.around.inside):
        letters.add("x")
    alone = r"(?<![\w'’./\\%-])(?<![\d)] )[A-Za-z](?![\w'’/]|\.\w| \d)"
    nearby = f"{s.around.leading}0{s.around.trailing}"
    return bool(letters) and not letters.isdisjoint(regex(alone).findall(nearby))


@rule("It takes 2h + 10 = 15 hours.")
def letter_added_to_a_number(s: Suspect) -> bool:
    return any(_adds_letter_to_number(side) for side in (s.left, s.right))


def _adds_letter_to_number(side: Side) -> bool:
    lettered = [amount for amount in side.amounts if amount.label.letter]
    bare = [amount for amount in side.amounts if amount.is_bare]
    terms = 1 + sum(operator.symbol in ("+", "-") for operator in side.operators)
    if not bare or not 0 < len(lettered) < terms:
        return False
    return not (_all_multiply(lettered) and all(amount.value % _ROUND == 0 for amount in bare))


@rule("6x - 3y = 2x + 2y")
def only_letters_as_labels(s: Suspect) -> bool:
    """Letters glued to numbers are units only beside another label, or if all are the same."""
    lettered = [amount for amount in s.equation.amounts if amount.has_glued_letter]
    if not any(amount.has_glued_letter for amount in s.operands):
        return bool(lettered) and not s.right.is_figure
    if any(a.currency or a.label.nouns or not (a.is_bare or a in lettered) for a in s.operands):
        return False
    if not s.right.is_figure or "^" in s.around.inside:
        return True
    if s.result.has_glued_letter:
        letters = {amount.label.letter for amount in lettered}
        return (len(letters) > 1 or letters == {"x"}) and not _all_multiply(lettered)
    if s.result.label.terms or s.result.label.percent or s.result.currency:
        # In "60h + 40h = 300 miles" the result's unit does not bear the letters out.
        is_sum = not s.symbols.isdisjoint("+-")
        return is_sum and not _all_multiply(lettered) and not _kinds(lettered) <= _kinds([s.result])
    return not (_all_multiply(lettered) and s.result.value and s.result.value % _ROUND == 0)


@rule("2 L + 2 W = 40 meters")
def letters_of_different_kinds_are_added(s: Suspect) -> bool:
    all_letters = all(amount.label.letter for amount in s.operands)
    return all_letters and s.symbols <= {"+", "-"} and len(_kinds(s.operands)) > 1


def _kinds(amounts: list[Amount]) -> set[str]:
    return {KINDS[name][0] for amount in amounts for name in amount.label.units}


def _all_multiply(amounts: list[Amount]) -> bool:
    return all(amount.label.scale > 1 for amount in amounts)


@rule("2x (3 + 1) = 16")
def x_is_no_times_sign(s: Suspect) -> object:
    """A times sign is spaced alike on both sides, and is not followed by a minus."""
    return s.is_pure and regex(r"\dx(?: |\()|\d x -").search(s.around.inside)


@rule("3x1 + 2x2 = 12")
def subscripted_variables(s: Suspect) -> object:
    """Subscripts and powers lose their place in plain text, and leave `x` before a digit."""
    return regex(r"\dx1 ?[-+] ?\d+x2\b|\dx3 ?[-+] ?\d+x2\b|\dx2 ?[-+] ?\d+x\b").search(
        s.around.inside
    )
