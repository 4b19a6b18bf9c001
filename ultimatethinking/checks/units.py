"""The `units` check."""

from __future__ import annotations

from collections.abc import Iterable

from ultimatethinking.plugin import Check, Finding, Thought, View
from ultimatethinking.prose.calculation import messages_for


class Units(Check):
    code = "units"
    level = "error"
    description = (
        "Reports a wrong conversion, with the right value, and a result of the wrong dimension. "
        "A lost factor of 8, 60 or 1000 leaves digits that look right. The check knows the common "
        "units of time, data, length, area, volume, mass, energy and power, and rates made of "
        "them, and basis points.\n\n"
        "It lets pass either of 1000 and 1024 for KB, MB and GB (KiB, MiB and GiB are always "
        "1024); months and years of any usual length; working days and weeks; a rate whose "
        '"per" is left unsaid; and equivalences of the problem\'s own, such as 100 MB = 2 s.\n\n'
        "It does not convert temperatures or currencies, and takes any other unit for a plain "
        "noun. It skips the same code, algebra and quotations as `arithmetic`."
    )
    fires_on = (
        "The job may run for 3 hours = 200 minutes.",
        "Copying takes 2 GB / 100 MB/s = 200 s.",
        "100 Mbps = 100 MB/s",
        "100 MB/s × 20 s = 2000 s",
    )
    silent_on = (
        "4 GB = 4096 MB, or 4 GB = 4000 MB on the invoice.",
        "1.5 s + 300 ms = 1.8 s end to end.",
        "Plan on 1 day = 8 hours of work.",
        "10 GB × 30 days = 300 GB",
    )

    def run(self, view: View, thought: Thought) -> Iterable[Finding]:
        return map(Finding, messages_for(self.code, thought.passages))
