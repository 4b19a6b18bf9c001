from collections.abc import Iterator

from ultimatethinking.ledger.model import LoggedFinding
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.view import node_of
from ultimatethinking.plugin import Finding, Thought, View
from ultimatethinking.plugin.builtin import call_of, only_with
from ultimatethinking.plugin.repairable import Repairable
from ultimatethinking.project.examples import citing
from ultimatethinking.prose.run_citations import RunCitation, read_run_citation
from ultimatethinking.prose.text import shorten


@only_with("evidence")
class UnseenRun(Repairable):
    code = "unseen-run"
    level = "warning"
    description = (
        "`evidence` cites `$ COMMAND`, [runs](runs.md) are being watched in this checkout, and we "
        "saw none of that command. It may still have run: in another checkout, by another tool, "
        "or before the hook was installed. Running it clears the warning."
    )
    fires_on = (citing("$ mypy src => Success"),)
    silent_on = (citing("$ pytest -q => 12 passed"), citing("mypy: no issues"))

    def run(self, view: View, thought: Thought) -> Iterator[Finding]:
        for entry in node_of(thought).evidence:
            citation = read_run_citation(entry)
            if citation and (runs := call_of(view).runs()) and runs.is_unseen(citation):
                yield Finding(_message(citation))

    @classmethod
    def repaired(cls, ledger: Ledger, findings: list[LoggedFinding]) -> list[LoggedFinding]:
        def was_seen_later(finding: LoggedFinding) -> bool:
            node = ledger.nodes[finding.thought]
            cited = (read_run_citation(node.evidence[r["evidence"]]) for r in node.receipts)
            return any(citation and _message(citation) == finding.message for citation in cited)

        return list(filter(was_seen_later, findings))


def _message(citation: RunCitation) -> str:
    printing = f' that printed "{shorten(citation.quote, 40)}"' if citation.quote else ""
    return (
        f"Since the server started, we saw no run of {citation.name}{printing} in this checkout. "
        "It may have run unseen: run it here, or cite the command as you typed it."
    )
