"""The `arithmetic` check."""

from __future__ import annotations

from collections.abc import Iterable

from ultimatethinking.plugin import Check, Finding, Thought, View
from ultimatethinking.prose.calculation import messages_for


class Arithmetic(Check):
    code = "arithmetic"
    level = "error"
    description = (
        "Reports a stated calculation that is wrong, with the right value. A model seldom notices "
        "such a slip, and every figure built on it inherits it. The check works in exact numbers "
        "and reads each link of a chain, percentages, powers, suffixes such as `40k`, mixed "
        "numbers, Markdown and simple LaTeX.\n\n"
        "It reports only when no ordinary reading makes the text right. So it lets pass rounding, "
        'up or down, to the digits shown; `≈` and "about" within 10%; running totals; a ratio or '
        "a change given as a percentage; a unit left implied; remainders and integer division; "
        "and a sum that the text quotes, doubts or calls wrong.\n\n"
        "It does not read algebra, code (anything in backticks, or with `==`), dates, clock times, "
        "versions, ranges, other bases, numbers written as words, or a result given without its "
        "calculation. It cannot tell whether the inputs are true or the formula is the right one."
    )
    fires_on = (
        "900 req/s × 0.35 s = 215 requests in flight.",
        "15% of $80 is $14.",
        "3 * (4 + 5) = 3 * 9 = 17",
        r"So $\frac{120}{8} = 14$ workers.",
    )
    silent_on = (
        "1000 / 3 = 333 per shard.",
        "86400 * 30 ≈ 2.6M seconds a month.",
        "2 + 3 = 5 * 2 = 10",
        "Cold minus warm: 2388 - 1027 = 1.36s.",
        "3x + 5 = 20, so x = 5.",
        "I wrote 12 * 12 = 124 earlier, which is wrong.",
    )

    def run(self, view: View, thought: Thought) -> Iterable[Finding]:
        return map(Finding, messages_for(self.code, thought.passages))
