"""Lets a built-in check say that its warning counts in the verdicts. It is not public."""

from typing import ClassVar

from ultimatethinking.plugin import Check


class GapCheck(Check):
    """An open finding of this check is a gap in `verify_conclusion`, under the check's own code."""

    # Whether it also blocks `completeness_check`. If not, it is advisory there.
    blocks: ClassVar[bool] = False
