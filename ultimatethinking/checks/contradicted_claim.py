from collections.abc import Iterator
from typing import Any

from ultimatethinking.ledger.dismissal import dismisses
from ultimatethinking.ledger.view import ledger_of, node_of
from ultimatethinking.plugin import Finding, Thought, View
from ultimatethinking.plugin.builtin import only_with
from ultimatethinking.plugin.gap import GapCheck
from ultimatethinking.prose.contradictions import contradiction
from ultimatethinking.prose.runner_summaries import Stage
from ultimatethinking.prose.text import shorten

_FAILING = "pytest: 7 failed, 113 passed, exit code 1"
# Where a thought may own up to a failure without asserting anything.
_CAVEATS = ("counterArguments", "openQuestions", "uncertaintyFactors", "nextSteps")


def _saying(text: str, *evidence: str) -> tuple[dict[str, Any]]:
    return ({"thought": text, "evidence": list(evidence)},)


@only_with("evidence")
class ContradictedClaim(GapCheck):
    code = "contradicted-claim"
    level = "warning"
    blocks = True
    description = (
        "A thought says that tests or a build pass, while its own `evidence` reports a failure "
        "that it does not mention. This is a gap in `verify_conclusion`, and blocks "
        "`completeness_check`. It goes by the summaries of pytest, unittest, jest, vitest, mocha, "
        "go test, cargo, Maven, Gradle, dotnet, rspec, ctest, tsc, make and runners that print "
        'the like, never by the word "error" or by an exit status. It passes over a claim with '
        "a limit (`serially`, `on my machine`), and a claim about some tests unless the failure is "
        "among them. It passes over a failure that is said to be from other code (`before`, "
        "`on main`) or expected, or that the thought owns up to, by its count, by its name or as "
        "one that is still there. To call a failure fixed is not to own up to it. A later passing "
        "run answers a failure if it is large enough to have rerun it. So does one that is listed "
        "first, if the two are labelled differently and the failure is not marked as later. It "
        "does not see other thoughts' runs."
    )
    fires_on = (
        _saying("All tests pass.", _FAILING),
        _saying("Fixed the failing test; all tests pass now.", _FAILING),
        _saying("The build succeeds.", "make: *** [Makefile:12: all] Error 2"),
    )
    silent_on = (
        _saying("All tests pass.", f"before the fix, {_FAILING}", "after: 120 passed"),
        _saying("All tests pass.", "118 passed, 2 xfailed", "the log has ERROR: retrying"),
        _saying("The tests pass, apart from 7 that fail without a network.", _FAILING),
    )

    def run(self, view: View, thought: Thought) -> Iterator[Finding]:
        node = node_of(thought)
        if not node.evidence or dismisses(ledger_of(view), node, self.code):
            return
        statements = [node.text, node.fields.get("reasoning", "")]
        caveats = [text for name in _CAVEATS for text in node.fields.get(name, ())]
        if found := contradiction(statements, node.evidence, caveats):
            claim = "tests pass" if found.stage is Stage.TESTS else "the build passes"
            yield Finding(
                f"{node.id} says that {claim}, but its evidence has "
                f"'{shorten(found.summary, 80)}': revise it with a run that passes, or say what "
                "still fails."
            )
