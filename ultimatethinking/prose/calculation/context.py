"""What the text around a link says: that it is part of more, is code, or is quoted as wrong.

Only a link that failed its usual reading gets here. Each look is bounded, to keep time linear.
"""

from __future__ import annotations

from fractions import Fraction

from ultimatethinking.prose.calculation import cues
from ultimatethinking.prose.calculation.numerals import Exact, read_numeral, write_number
from ultimatethinking.prose.calculation.reader import Link

_REACH = 240
_NEAR = 60


class Context:
    def __init__(self, text: str, link: Link) -> None:
        self.link = link
        start, end = link.left.start, link.right.end
        self._leading = text[max(0, start - _REACH) : start]
        self._trailing = text[end : end + _REACH]
        # The rest of the sentence on each side, and the sentence after.
        stops = [stop.end() for stop in cues.SENTENCE_END.finditer(self._leading + "0")]
        self._cased_before = cues.BULLET.sub("", self._leading[stops[-1] if stops else 0 :])
        self.before = self._cased_before.lower()
        self._near = self.before[-_NEAR:]
        # The result's label may have swallowed words that matter here.
        digits_end = link.right.amounts[-1].digits_end
        rest = text[digits_end : end + _REACH]
        stop = cues.SENTENCE_END.search(rest)
        self.after = rest[: stop.start() + 1 if stop else None].lower()
        self._next = (
            cues.SENTENCE_END.split(rest[stop.end() :].lstrip(), 1)[0].lower() if stop else ""
        )
        self._inside = text[start:digits_end].lower()

    def is_fragment(self) -> bool:
        """Whether a side is only the readable part of something longer, such as algebra."""
        link = self.link
        if cues.CONTINUES_RIGHT.match(self._trailing.partition("\n")[0]):
            return True
        result = link.right.amounts[-1]
        if result.end == result.digits_end:
            factorial = self._trailing.startswith("!") and result.value <= 20
            if factorial or (not result.currency and cues.PAIRS_UP.match(self._trailing)):
                return True
        if "\n" in link.relation and not self.before.rstrip().endswith(("=", ":", "≈")):
            return True
        if link.follows_link:
            return False
        near = self._cased_before[-_NEAR:]
        if cues.CONTINUES_LEFT.search(near) or cues.CALL.search(near):
            return True
        if "/" not in link.left.symbols and cues.AVERAGE_OF.search(self._near):
            return True
        if self._inside.startswith("(") and near.rstrip().endswith(")"):
            return True
        return not near.strip() and self._leading.rstrip().endswith(("+", "×", "÷"))

    def is_code(self) -> bool:
        line = self._leading.rpartition("\n")[2] + "0" + self._trailing.partition("\n")[0]
        # In `w=2*3 h=7` the word before the sign is the next key, and no unit.
        last = self.link.left.amounts[-1]
        next_key = last.end > last.digits_end + 1 and self.link.right.start == last.end + 1
        indexed = self._inside.startswith("[") and "]" in self._inside[:4]
        return (
            bool(cues.CODE_LINE.search(line)) or (next_key and self.before.endswith("=")) or indexed
        )

    def has_other_arithmetic(self) -> bool:
        """Another base, a modulus, machine integers."""
        return bool(cues.OTHER_ARITHMETIC.search(self.before + self._inside + self.after))

    def is_disowned(self, value: Exact) -> bool:
        """Whether the writer quotes it, asks about it, or already says that it is wrong."""
        before, after = self.before, self.after
        line = self._leading.rpartition("\n")[2]
        quoted = line.count('"') % 2 or line.count("“") > line.count("”")
        if quoted or before.endswith(("'", "‘", "「")) or after.endswith("?"):
            return True
        if cues.CALLED_WRONG.search(after) or cues.REPORTED.search(self._near):
            return True
        blame = cues.CALLED_WRONG.search(before)
        if blame and not (
            cues.CORRECTED.search(self._near) or cues.DIAGNOSIS.match(before, blame.start())
        ):
            return True
        result = self.link.right.amounts[-1]
        if (
            not result.label.nouns
            and not result.label.terms
            and cues.PROGRAM_RESULT.search(self._near)
        ):
            return True
        if cues.SECOND_THOUGHT.match(self._next) and cues.CALLED_WRONG.search(self._next):
            return True
        right = write_number(value).removeprefix("about ")
        rest = f"{after} {self._next}".replace(",", "")
        return any(
            rest.startswith(right, cue.end()) and not rest[cue.end() + len(right) :][:1].isdigit()
            for cue in cues.CONTRAST.finditer(rest)
        )

    def is_hedged(self) -> bool:
        return self.link.hedged or bool(
            cues.HEDGE_BEFORE.search(self._near) or cues.HEDGE_AFTER.match(self.after)
        )

    def names_first_number(self) -> bool:
        """As in "step 2" or "March 3"."""
        if cues.NAMING_WORD.search(self._near):
            return True
        # "React 17 + 18 = 40 KB"
        left, result = self.link.left, self.link.right.amounts[0]
        bare_pair = len(left.tokens) == 3 and left.amounts[1].end == left.amounts[1].digits_end
        labelled = result.end > result.digits_end
        return bare_pair and labelled and bool(cues.PROPER_NAME.search(self._cased_before[-_NEAR:]))

    def gives_shape(self) -> bool:
        """`224x224 / 16 = 14x14`: the result is a width and a height, and no product."""
        if self.link.left.symbols & {"+", "-"} or self._trailing.lstrip(" )").startswith("="):
            return False
        return bool(cues.SHAPE.search(self._inside))

    def follows_preposition(self) -> bool:
        """As in "latency at 4 × 8", where the subject is not the calculation."""
        return bool(cues.PREPOSITION.search(self._near))

    def follows_adding_verb(self) -> bool:
        """As in "take 100 and add 20 × 3", where the result may be the new total."""
        return bool(cues.ADDING_VERB.search(self._near))

    def opens_clause(self) -> bool:
        return bool(cues.OPENS_CLAUSE.search(self._near))

    def earlier_numbers(self) -> list[Exact]:
        """The last few numbers of the sentence before the link that it does not use itself."""
        numbers: list[Exact] = []
        # A whole number may recur by chance. A share or a price that recurs is the same one.
        used = {amount.value for amount in self.link.left.amounts if amount.value.denominator > 1}
        for digits, suffix, word in cues.EARLIER_NUMBER.findall(self.before)[:-4:-1]:
            numeral = read_numeral(digits) if digits else None
            values: list[Exact] = [cues.NUMBER_WORDS[word]] if word else []
            if numeral and "%" in suffix:
                share = Fraction(numeral.value, 100)
                values = [share, 1 - share, 1 + share]
            elif numeral:
                values = [numeral.value * (1000 if suffix else 1)]
            if used.isdisjoint(values):
                numbers += values
        return numbers
