"""Turns Markdown, simple LaTeX and typographic signs into plain text, and blanks out code."""

from __future__ import annotations

import re

from ultimatethinking.prose.surroundings import regex
from ultimatethinking.prose.text import normalize

# Stands in for code, and marks a variable. The reader takes it for a name,
# so `n` + 1 = 5 stays algebra.
CODE = "_"

_FENCE = r"(?s)(```|~~~).*?(?:\1|\Z)"
_CODE_SPAN = r"``[^\n`]*``|`[^\n`]*`"
_STRUCK = r"~~[^\n~]+~~"
_BOLD = r"\*\*(?<![A-Za-z0-9)*]\*\*)(?![\s*])((?:[^\n*]|\*(?!\*)){1,300})(?<!\s)\*\*(?![\d(])"

_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_SIGNS = {"−": "-", "–": "-", "‑": "-", "∗": "*", "✕": "×", "✖": "×", "⋅": "·", "∕": "/", "⁄": "/"}
_SIGNS |= {"≃": "≈", "≅": "≈", "μ": "µ", "，": ", ", "：": ": "}
_TYPOGRAPHY = (
    r"[−–‑∗✕✖⋅∕⁄≃≅μ\u00a0\u2007\u2009\u202f\u3000！-～¼-¾⅐-⅞⁰¹²³⁴-⁹⁻]"
    r"(?:(?<=[⁰¹²³⁴-⁹⁻])[⁰¹²³⁴-⁹]+)?"
)

_FORMULA = r"""(?x)
        \\\((?P<inline>(?:[^\\]|\\[^()])*+)\\\)
      | \\\[(?P<display>(?:[^\\]|\\[^\[\]])*+)\\\]
      | (?<!\\)\$\$(?P<doubled>(?:[^$\\]|\\.)++)\$\$
      | (?<![\\\d])\$(?P<dollars>(?:[^$\n\\]|\\.)++)\$(?!\d)"""
_OPENS_FORMULA = r" *(?:\\[(\[]|\$)"
# In a formula, letters beside a number are variables unless a command sets them as text.
_TEXT_OR_VARIABLE = r"""(?x)
        (\\(?:text|math|mbox)[a-z]*[ ]?\{[^{}]*\})
      | (?<=[\d})])(?=[ ]?[A-Za-z]{1,2}(?![A-Za-z]))"""
_WRAPPER = r"\\(?:text(?:bf|rm|it)?|math(?:rm|bf|it)|mbox|boxed) ?\{([^{}]*)\}"
# A number in a name, as in `\text{Cost of 2 pens} + 3`, is no operand.
_NAME_WITH_NUMBER = r"\\text\{[A-Z][a-z]+ [^{}=\d]*+\d[^{}=]*+\}"
# A row that starts with a minus may carry on the row above.
_ROW_CARRIES_ON = r"\\\\[\s&]*+(?:\\q?quad ?)?(?=-)"
_MIXED_FRACTION = r"(?<=\d) ?\\[dt]?frac\{(\d+)\}\{(\d+)\}"
_FRACTION = r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}"
_BRACED = r"(\^|\\sqrt)\{([^{}]*)\}"
_THIN_THOUSANDS = r"(?<=\d)\\,(?=\d{3})"
_COMMANDS = {"times": " × ", "cdot": " × ", "div": " ÷ ", "approx": " ≈ ", "left": "", "right": ""}
_COMMANDS |= {"quad": ", ", "qquad": ", ", "%": "%", "$": "$", "*": "*", "!": "", "\\": "\n"}
_COMMANDS |= dict.fromkeys(",;: ()[]", " ")
_COMMAND = r"\\([a-z]+|[^a-z])"
_SPACES = r"  +"
_NESTING = 3


def plain_text(text: str) -> str:
    if "```" in text or "~~" in text:
        text = regex(_STRUCK).sub(CODE, regex(_FENCE).sub(f"\n{CODE}\n", text))
    if "`" in text:
        text = regex(_CODE_SPAN).sub(CODE, text)
    if "**" in text:
        text = regex(_BOLD).sub(_without_bold, text)
    if "\\" in text or "$" in text:
        text = regex(_FORMULA).sub(_without_delimiters, text)
    if "\\" in text or "^{" in text:
        text = _without_latex(text)
    return text if text.isascii() else regex(_TYPOGRAPHY).sub(_plain_sign, text)


def _without_bold(match: re.Match[str]) -> str:
    """A dash after a bold heading, as in `**Workers: 24** - 3 * 8`, is no minus."""
    is_heading = match[1][0].isalpha() and match.string.startswith((" - ", " – "), match.end())
    return match[1] + (";" if is_heading else "")


def _plain_sign(match: re.Match[str]) -> str:
    sign = match[0]
    if sign in _SIGNS:
        return _SIGNS[sign]
    if (exponent := sign.translate(_SUPERSCRIPTS)) != sign:
        return f"^{exponent}"
    plain = normalize("NFKC", sign).replace("⁄", "/")
    after_digit = match.string[match.start() - 1 : match.start()].isdigit()
    return f" {plain}" if after_digit and len(plain) > 1 else plain


def _without_latex(text: str) -> str:
    text = regex(_THIN_THOUSANDS).sub(",", text.replace("{,}", ",").replace("&=", "="))
    text = text.replace("\\left|", "\\lvert ")  # A plain bar would pass for a table's.
    text = regex(_ROW_CARRIES_ON).sub(f" {CODE} ", text)
    text = regex(_NAME_WITH_NUMBER).sub(rf"\g<0> {CODE}", text)
    text = regex(_MIXED_FRACTION).sub(_mixed_number, text)
    for _ in range(_NESTING):
        text = regex(_WRAPPER).sub(r"\1", text)
        text = regex(_BRACED).sub(_power_or_root, text)
        text = regex(_FRACTION).sub(lambda m: f"({_grouped(m[1])}/{_grouped(m[2])})", text)
    return regex(_SPACES).sub(" ", regex(_COMMAND).sub(lambda m: _COMMANDS.get(m[1], m[0]), text))


def _power_or_root(match: re.Match[str]) -> str:
    return f"^{_grouped(match[2])}" if match[1] == "^" else f"sqrt({match[2]})"


def _mixed_number(match: re.Match[str]) -> str:
    """A long fraction after a number multiplies it. A short one may be its fractional part."""
    fraction = f"{match[1]}/{match[2]}"
    return f" {fraction}" if max(len(match[1]), len(match[2])) <= 2 else f"({fraction})"


def _without_delimiters(match: re.Match[str]) -> str:
    formula = match[match.lastgroup or 0]
    if match.lastgroup == "dollars" and "\\" not in formula and not _is_unspaced(formula):
        return match[0]  # The signs are those of two prices: $5 a day and 30$ a week.
    formula = regex(_TEXT_OR_VARIABLE).sub(lambda part: part[1] or CODE, formula)
    # Two formulas side by side are not one product.
    return formula + ("; " if regex(_OPENS_FORMULA).match(match.string, match.end()) else "")


def _is_unspaced(formula: str) -> bool:
    """Whether both dollar signs touch the formula, and the second follows no operator."""
    return formula[0] != " " and formula[-1] not in " =+-*/(x×"


def _grouped(part: str) -> str:
    return part if part.isdigit() else f"({part})"
