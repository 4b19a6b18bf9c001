"""The `arithmetic` check."""

from __future__ import annotations

from collections.abc import Iterable

from ultimatethinking.plugin import Check, Finding, Thought, View
from ultimatethinking.prose.calculation import messages_for

_RECENT_THOUGHTS = 20


class Arithmetic(Check):
    code = "arithmetic"
    level = "error"
    description = (
        "Reports a stated calculation that is wrong, with the right value. A model seldom notices "
        "such a slip, and every figure built on it inherits it. The check works in exact numbers "
        "and reads each link of a chain, percentages, powers, suffixes such as `40k`, mixed "
        "numbers, Markdown and simple LaTeX.\n\n"
        "It also checks comparisons: a before and an after against the ratio, percentage or points "
        "claimed for them, in any order and across units, in a sentence or in a table with "
        "columns such as Before, After and Speedup; N of M against its percentage; and "
        "parts that exceed their stated total.\n\n"
        "It reports only when no ordinary reading makes the text right. So it lets pass rounding, "
        'up or down, to the digits shown; `≈` and "about" within about 10%; running totals; a '
        'ratio or a change given as a percentage; both "25% faster" and "33% faster" for 80 → 60 '
        "ms; a figure about something else, such as a ratio to a third figure; time or memory "
        "spans that may nest; a unit left implied; remainders and integer division; "
        "a sum that holds in a modulus or a base that the last 20 thoughts name; "
        "and a sum that the text quotes, doubts, calls wrong, or tries and then rejects.\n\n"
        "It says nothing where it does not understand a letter, word or sign beside a number. It "
        "does not read algebra, code (anything in backticks, or with `==`), dates, clock times, "
        "versions, ranges, other bases, most numbers written as words, "
        "or a result given without its calculation. It cannot tell whether the inputs "
        "are true or the formula is the right one, so it sees few of the mistakes in a wrong "
        "solution: [Figures](figures.md) has the share."
    )
    fires_on = (
        "900 req/s × 0.35 s = 215 requests in flight.",
        "15% of $80 is $14.",
        "3 * (4 + 5) = 3 * 9 = 17",
        r"So $\frac{120}{8} = 14$ workers.",
        "Pausing the collector gives 1330 -> 646 ms, 4.1x faster.",
        "37 of 412 requests failed (19%).",
        "47 passed, 3 failed, 0 skipped: 45 in total.",
    )
    silent_on = (
        "1000 / 3 = 333 per shard.",
        "86400 * 30 ≈ 2.6M seconds a month.",
        "2 + 3 = 5 * 2 = 10",
        "Cold minus warm: 2388 - 1027 = 1.36s.",
        "Latency fell from 80 ms to 60 ms (33% faster).",
        "We went from 4 to 8 workers, and it got 1.6x faster.",
        "5a + 4 = 19, so a = 3.",
        "I wrote 12 * 12 = 124 earlier, which is wrong.",
    )

    def run(self, view: View, thought: Thought) -> Iterable[Finding]:
        messages = messages_for(self.code, thought.passages)
        if messages:
            messages = messages_for(self.code, _in_ordinary_arithmetic(view, thought))
        return map(Finding, messages)


def _in_ordinary_arithmetic(view: View, thought: Thought) -> list[str]:
    """Its passages, less those that work in a modulus or a base that the chain has named."""
    from ultimatethinking.prose.calculation.number_systems import NumberSystems

    recent = [earlier.text for earlier in view.thoughts()[-_RECENT_THOUGHTS:]]
    systems = NumberSystems.named_in([*recent, *thought.passages])
    return [passage for passage in thought.passages if not systems.are_used_in(passage)]
