"""Replays an export's thoughts under their own ids, so that today's checks see each arrive."""

from itertools import count
from typing import cast

from ultimatethinking.checks.ambiguous_reference import AmbiguousReference
from ultimatethinking.cli.lint.report import SECRET_CODE, Report, redacted
from ultimatethinking.config import Settings
from ultimatethinking.ledger import fold, window
from ultimatethinking.ledger.effects import Effects
from ultimatethinking.ledger.event_builders import replay_event
from ultimatethinking.ledger.events import Event, NamedItem, ObjectionsRaised, ThoughtAdded
from ultimatethinking.ledger.export.document import whole_ledger
from ultimatethinking.ledger.goals import goal_items
from ultimatethinking.ledger.kinds import REFUTABLE, Kind, kind_of
from ultimatethinking.ledger.model import OPENING_FIELDS, Goal, Item, Json, Node, same_text_key
from ultimatethinking.ledger.revisions import carried_items
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.plugin.builtin import CallInfo, CallView
from ultimatethinking.project.files import CallFiles
from ultimatethinking.sessions.check_runner import CheckRunner
from ultimatethinking.store.memory import MemoryStore
from ultimatethinking.store.scope import Scope
from ultimatethinking.store.stored_sessions import StoredSessions


class ExportReplay:
    def __init__(self, document: Json, settings: Settings, checks: CheckRunner) -> None:
        self.final = whole_ledger(document)
        self._checks, self._ledger = checks, Ledger()
        self._disabled = settings.disabled_checks
        self._ledger.evicted_count = self.final.evicted_count
        self._unused_numbers = count(self.final.counters.get(Kind.FINDING, 0) + 1)
        self._call = CallInfo(
            settings,
            session_id=None,
            stored=StoredSessions(Scope(MemoryStore(), settings)),
            files=CallFiles(settings).for_a_thought,
        )

    def send(self, node: Node, line: int, report: Report) -> None:
        """Takes the thoughts and records of `final`, in order."""
        credentials: list[tuple[str, str]] = []
        fields = cast(Json, redacted(self._checks, node.fields, credentials, ""))
        event = replay_event(self.final, node)
        event.fields = fields
        if not isinstance(event, ThoughtAdded):
            self._apply(event)
            self._follow_record(node)
            return
        event.refutes = self._keep_known(fields, "refutes", node.refutes, *REFUTABLE)
        event.resolves = self._keep_known(fields, "resolves", node.resolves, Kind.FINDING)
        event.items = self._own_items(node)
        self._set_goal(node)
        self._apply(event)
        arrived = self._ledger.nodes[node.id]
        view = CallView(self._ledger, self._call._replace(redacted=credentials))
        if logged := self._checks.on_arrival(view, arrived):
            self._keep_ids(logged.findings or [], node)
            self._apply(logged)
        findings = [finding.as_reply() for finding in arrived.findings]
        if not any(finding["code"] == SECRET_CODE for finding in findings):
            # The credential was replaced at the time, so only the finding is left of it.
            findings += [f.as_reply() for f in node.findings if f.code == SECRET_CODE]
        for place, found in enumerate(node.findings):
            # That check needs the links as they were sent, and an export has them resolved.
            if found.code == AmbiguousReference.code and found.code not in self._disabled:
                findings.insert(place, found.as_reply())
        report.add(line, findings, node)

    def _keep_ids(self, findings: list[Json], node: Node) -> None:
        """Later thoughts dismiss a finding by its id, so one that is found again must keep it."""
        earlier = list(node.findings)
        for finding in findings:
            alike = [found for found in earlier if found.code == finding["code"]]
            alike.sort(key=lambda found: found.message != finding["message"])
            if alike:
                earlier.remove(alike[0])
            finding["id"] = alike[0].id if alike else f"f{next(self._unused_numbers)}"

    def _keep_known(self, fields: Json, name: str, targets: list[str], *kinds: Kind) -> list[str]:
        """Drops targets of these kinds that the replay lacks: the link was no fault at the time."""
        lost = {i for i in targets if kind_of(i) in kinds and not self._ledger.resolve(i)}
        if name in fields:
            fields[name] = [target for target in fields[name] if target not in lost]
        return [target for target in targets if target not in lost]

    def _own_items(self, node: Node) -> list[NamedItem]:
        """Those that it came with or took over. A review may have added objections since."""
        sent = {
            (kind, same_text_key(text))
            for name, kind in OPENING_FIELDS.items()
            for text in node.fields.get(name, ())
        }
        for revised in self._ledger.nodes_of(node.revises):
            carried = carried_items(self._ledger, revised, node.fields)
            sent.update((item.kind, same_text_key(item.text)) for item in carried)
        raised = self.final.items_of([node])
        return [
            self._logged(item)
            for item in raised
            if item.id in node.items and (item.kind, same_text_key(item.text)) in sent
        ]

    def _follow_record(self, record: Node) -> None:
        target = self.final.thoughts.get(record.fields.get("target", ""))
        if record.fields["tool"] == "plan_decomposition":
            if not self._ledger.plan:
                self._ledger.plan = self._add_unmet([self.final.items[i] for i in self.final.plan])
        elif record.fields["tool"] == "adversarial_review" and target:
            objections = [
                self._logged(item) for item in self.final.items_of([target], Kind.OBJECTION)
            ]
            if target.id in self._ledger.nodes:
                self._apply(ObjectionsRaised(target.id, objections))

    def _set_goal(self, node: Node) -> None:
        """An export does not say when its goal was set, so it counts for the last chain only."""
        goal, last = self.final.goal, self.final.last_thought
        if goal and last and node.chain == last.chain and not self._ledger.goal:
            unmet = self._add_unmet(goal_items(self.final))
            criteria, milestones = (
                [i for i in unmet if kind_of(i) is kind]
                for kind in (Kind.CRITERION, Kind.MILESTONE)
            )
            self._ledger.goal = Goal(goal.title, goal.description, criteria, milestones)

    def _add_unmet(self, items: list[Item]) -> list[str]:
        unmet = [Item(item.id, self._logged(item)["text"]) for item in items if not item.completed]
        for item in unmet:
            window.insert_item(self._ledger, item)
        return [item.id for item in unmet]

    def _logged(self, item: Item) -> NamedItem:
        return {"id": item.id, "text": self._checks.redact(item.text)[0]}

    def _apply(self, event: Event) -> None:
        fold.apply(self._ledger, event, Effects())
