"""One call's changes: applied to the ledger as they come, then committed as one entry."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from ultimatethinking.ledger import drafts, event_builders, events, fold
from ultimatethinking.ledger.effects import Effects
from ultimatethinking.ledger.export import document
from ultimatethinking.ledger.links_elsewhere import link_elsewhere
from ultimatethinking.ledger.model import (
    LINK_FIELDS,
    Json,
    LoggedFinding,
    Node,
    prose_of,
    stored_time,
)
from ultimatethinking.plugin import Continued, Outcome
from ultimatethinking.plugin.builtin import CallInfo, CallView
from ultimatethinking.sessions.check_runner import CheckRunner
from ultimatethinking.sessions.limits import Limits
from ultimatethinking.sessions.receipts import citing_runs, receipts_event
from ultimatethinking.store import log
from ultimatethinking.store.base import Commit
from ultimatethinking.store.commits import next_commit
from ultimatethinking.store.json_bytes import load_json
from ultimatethinking.tools.base import BuiltinTool
from ultimatethinking.tools.replies.size import without_empty_lists


class Transaction:
    def __init__(
        self, session: log.Follower, tool: BuiltinTool[Any], checks: CheckRunner, call: CallInfo
    ) -> None:
        self._session, self._ledger = session, session.ledger
        self._tool, self._checks, self._call = tool, checks, call
        self._view = CallView(self._ledger, call)
        self._events: list[bytes] = []
        self._rewrite = False
        self._at = ""
        # While this is set, a change to a cited file is news to the agent, and not its own edit.
        self.was_idle = False
        self.effects = Effects()
        self.to_delete: list[str] = []  # the ids of other sessions, for the dispatcher to remove

    @property
    def changed(self) -> bool:
        return bool(self._events)

    def run(self, args: Any) -> Json:
        outcome: Outcome = self._tool.run(self._view, args)
        while True:
            if outcome.events and self._tool.read_only:
                raise TypeError("a read-only tool returned events")
            self._log(outcome.events)
            if not isinstance(outcome, Continued):
                break
            outcome = outcome.then(self.effects)
        records = [node.id for node in self.effects.added if not node.is_thought]
        return {"id": records[-1], **outcome.reply} if records else dict(outcome.reply)

    def recheck_chain(self) -> list[LoggedFinding]:
        """What has changed outside the ledger under the standing thoughts of the present chain."""
        known = len(self.effects.findings)
        watched = [node.id for node in self._ledger.chain_thoughts() if node.memos and node.active]
        self._log([drafts.Recheck(watched), drafts.RecheckRuns()])
        if self.was_idle:
            self.was_idle = False
            self._renew_notes(None)
        return self.effects.findings[known:]

    def commit(self) -> Commit:
        window = self._call.settings.max_history_size
        commit = next_commit(self._session, self._events, self.effects, window)
        commit.rewrite = self._rewrite
        return commit

    def _log(self, wanted: Iterable[drafts.Draft]) -> None:
        for draft in wanted:
            if isinstance(draft, drafts.DeleteSessions) and self._tool.destructive:
                self.to_delete += draft.ids
                continue
            if not self._session.position and not self._events:
                self._apply(events.SessionStarted(self._tool.toolset))
            if isinstance(draft, drafts.NewThought):
                self._log_thought(draft)
            elif isinstance(draft, drafts.Recheck):
                self._renew_notes(None)
                for node in self._ledger.nodes_of(draft.thoughts):
                    self._apply(self._checks.again(self._view, node))
            elif isinstance(draft, drafts.RecheckRuns):
                self._recheck_runs(citing_runs(self._ledger, draft.thoughts))
            elif isinstance(draft, drafts.RecheckPremises):
                self._apply(self._checks.on_premises(self._view, self._ledger.nodes[draft.thought]))
            else:
                self._apply(self._event_for(draft))
                if isinstance(draft, drafts.Record):
                    most = Limits(self._call.settings, self._ledger).thoughts
                    self._apply(event_builders.record_eviction_event(self._ledger, most))

    def _log_thought(self, draft: drafts.NewThought) -> None:
        ledger, limits = self._ledger, Limits(self._call.settings, self._ledger)
        event = event_builders.thought_event(ledger, draft)
        if not event.fields.keys().isdisjoint(LINK_FIELDS):
            link_elsewhere(event, ledger, self._session.key.id, self._call.stored.linkable)
        if self._call.recall:
            event.anchors = self._call.recall.anchors_in(prose_of(event.fields)) or None
        self._apply(event)
        node = self.effects.added[-1]
        if node.evidence:
            self._apply(receipts_event(self._call, node, arriving=True))
        view = CallView(ledger, self._call._replace(sent=draft.fields))
        self._apply(self._checks.on_arrival(view, node))
        self._renew_notes(node)
        # Readers are told whether each run was of the final code, and this may be the last call.
        if (node.ends_chain or ledger.is_conclusion(node)) and self._call.runs():
            self._recheck_runs(each for each in citing_runs(ledger) if each is not node)
        self._apply(limits.event())
        self._apply(event_builders.eviction_event(ledger, limits.thoughts, limits.branches))

    def _renew_notes(self, arrived: Node | None) -> None:
        if not self.was_idle:
            for event in self._checks.renewals(self._view, arrived):
                self._apply(event)

    def _recheck_runs(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self._apply(receipts_event(self._call, node, arriving=False))
            self._apply(self._checks.on_receipts(self._view, node))

    def _event_for(self, draft: drafts.Draft) -> events.Event:
        ledger = self._ledger
        match draft:
            case drafts.Record():
                event = event_builders.record_event(ledger, draft, self._tool.name)
                event.fields = without_empty_lists(event.fields)
                return event
            case drafts.NewObjections():
                return event_builders.objections_event(ledger, draft)
            case drafts.NewPlan():
                return event_builders.plan_event(ledger, draft)
            case drafts.NewGoal():
                return event_builders.goal_event(ledger, draft)
            case events.Event():
                return draft
            case drafts.Clear():
                self._rewrite = True
                return events.Restored(document.cleared(ledger, self._session.key.id))
        raise TypeError(f"{type(draft).__name__} is not an event")

    def _apply(self, event: events.Event | None) -> None:
        if event:
            self._at = self._at or stored_time(datetime.now(UTC))
            event.at = self._at
            encoded = events.encode(event)
            self._events.append(encoded)
            # From the bytes, so that the live ledger has just what a replay would.
            fold.apply(self._ledger, events.decode(load_json(encoded)), self.effects)
