from collections.abc import Iterator

from ultimatethinking.ledger.kinds import Kind, kind_of
from ultimatethinking.ledger.model import LoggedFinding, Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.view import ledger_of, node_of
from ultimatethinking.plugin import Finding, Thought, View
from ultimatethinking.plugin.builtin import call_of, only_with
from ultimatethinking.plugin.gap import GapCheck
from ultimatethinking.plugin.repairable import Repairable
from ultimatethinking.project.examples import citing
from ultimatethinking.project.receipts import Receipt, changed_names, has_failed_since, is_outdated
from ultimatethinking.project.runs.outcome_words import names_failure, reports_a_failure
from ultimatethinking.prose.run_citations import read_run_citation
from ultimatethinking.prose.shell import read_steps


@only_with("evidence")
class OutdatedRun(GapCheck, Repairable):
    code = "outdated-run"
    level = "warning"
    blocks = True
    description = (
        "A conclusion, or a thought that meets a criterion, cites a [run](runs.md) of a command "
        "that has not run since files changed, or that succeeded then and has failed since. It is "
        "a gap in `verify_conclusion`, and blocks `completeness_check`. Both look again, so "
        "running the command again clears it, with no new thought. It cannot tell whether the "
        "files matter to the command: if they do not, dismiss it."
    )
    fires_on = (
        citing("$ python fuzz.py => 0 bad", category="conclusion"),
        citing("fuzz.py: 5405 cases, 0 bad", nextThoughtNeeded=False),
    )
    silent_on = (
        citing("$ pytest -q => 12 passed", category="conclusion"),
        citing("$ python fuzz.py => 0 bad", category="verification"),
    )

    def run(self, view: View, thought: Thought) -> Iterator[Finding]:
        ledger, node = ledger_of(view), node_of(thought)
        if not any(map(is_outdated, node.receipts)) or not _settles_something(ledger, node):
            return
        # Unwatched, we would miss the run that clears it. One that was raised already stays.
        runs = call_of(view).runs()
        if (runs and runs.is_watched) or any(f.code == self.code for f in node.findings):
            dismissed = _dismissed(ledger)
            for receipt in filter(is_outdated, node.receipts):
                failed = has_failed_since(receipt)
                if failed and runs and _tells_of_the_failure(node, receipt):
                    # If the command had not failed yet, the thought tells of some other failure.
                    entry = node.evidence[receipt["evidence"]]
                    failed = not runs.had_failed_by(entry, node.created_at)
                text = _message(node, receipt, failed=failed)
                if text and text not in dismissed:
                    yield Finding(text)

    @classmethod
    def repaired(cls, ledger: Ledger, findings: list[LoggedFinding]) -> list[LoggedFinding]:
        """Receipts are kept up to date, so a finding is open while they would still give it."""
        dismissed = _dismissed(ledger) if findings else set()
        return [
            finding
            for finding in findings
            if finding.message in dismissed
            or finding.message not in _messages(ledger.nodes[finding.thought])
        ]


def _dismissed(ledger: Ledger) -> set[str]:
    """Several thoughts may cite one run. A dismissal holds for all of them."""
    return {finding.message for finding in ledger.findings.values() if finding.resolved_by}


def _settles_something(ledger: Ledger, node: Node) -> bool:
    """Other thoughts may well cite an old run, such as the one that showed the bug."""
    return ledger.is_conclusion(node) or Kind.CRITERION in map(kind_of, node.resolves)


def _tells_of_the_failure(node: Node, receipt: Receipt) -> bool:
    """In its own words, or by citing a later run as a failure."""
    later = (
        node.evidence[each["evidence"]] for each in node.receipts if each["at"] > receipt["at"]
    )
    return reports_a_failure(node.text) or any(map(names_failure, later))


def _messages(node: Node) -> set[str | None]:
    """All that its receipts could give."""
    return {
        _message(node, receipt, failed=failed)
        for receipt in filter(is_outdated, node.receipts)
        for failed in (False, has_failed_since(receipt))
    }


def _name(entry: str, receipt: Receipt) -> str:
    if citation := read_run_citation(entry):
        return citation.name
    opening = entry[:300].casefold()
    named = (
        s for s in read_steps(receipt["command"]) if s.words and s.program.casefold() in opening
    )
    return next((f"`{step.name}`" for step in named), "the command")


def _message(node: Node, receipt: Receipt, *, failed: bool) -> str | None:
    """It names the run's time and the edit, so that a dismissal outlasts neither."""
    command = _name(node.evidence[receipt["evidence"]], receipt)
    latest = receipt.get("rerun", receipt)
    when = f"{latest['at'][11:19]} UTC"
    if failed:
        status = f" with exit {latest['exit']}" if latest.get("exit") else ""
        return (
            f"{command} succeeded when cited, but failed{status} at {when}: "
            "fix that and run it again."
        )
    if receipt.get("finalCode") is not False:
        return None
    edit = f" (edit {receipt['edit']})" if "edit" in receipt else ""
    return (
        f"{changed_names(receipt)} changed after {command} last ran to its end, at {when}{edit}: "
        "run it again, or dismiss this with the reason."
    )
