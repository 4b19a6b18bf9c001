"""Checks the sentences that compare figures without writing an equation.

`tables` and `spelling` turn rows and spelt-out ratios into plain sentences. `quantities` reads the
figures with their units and the words between them. `changes`, `shares` and `totals` each look for
one kind of sentence in that list. Only known words may join its figures, so a figure about
something else is left alone. `bases` tells when a claim is measured from a third figure.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from ultimatethinking.prose.calculation.comparisons.changes import wrong_changes
from ultimatethinking.prose.calculation.comparisons.quantities import read_quantities
from ultimatethinking.prose.calculation.comparisons.shares import wrong_basis_points, wrong_shares
from ultimatethinking.prose.calculation.comparisons.spelling import with_ratios_in_digits
from ultimatethinking.prose.calculation.comparisons.tables import with_tables_as_sentences
from ultimatethinking.prose.calculation.comparisons.totals import exceeded_totals
from ultimatethinking.prose.calculation.markup import plain_text

_SOMEONE_ELSES = (
    r"\b(?:expect|target|goal|claim|sa(?:ys|id)\b|promis|hop(?:e|ing)|predict|supposed)"
)


def compare(text: str) -> Iterator[tuple[str, str]]:
    """The check's code and the message for each comparison that is wrong."""
    text = with_ratios_in_digits(with_tables_as_sentences(plain_text(text)))
    quantities = read_quantities(text)
    finders = (wrong_changes, wrong_shares, wrong_basis_points, exceeded_totals)
    for wrong in chain.from_iterable(find(text, quantities) for find in finders):
        # These load the equation reader too, which a right comparison does not need.
        from ultimatethinking.prose.calculation.rules.stance import DISOWNED
        from ultimatethinking.prose.calculation.surroundings import Surroundings

        around = Surroundings(text, wrong.first.start, wrong.last.number.end, wrong.last.end)
        if not (DISOWNED.excuses(around) or around.sentence_has(_SOMEONE_ELSES)):
            yield wrong.code, wrong.message
