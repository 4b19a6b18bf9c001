"""`get_thought_history`: hands thoughts back in full, from this session or another."""

from collections.abc import Iterable, Iterator

from ultimatethinking.checks.already_refuted import with_reasons
from ultimatethinking.ledger.export.document import describe_node
from ultimatethinking.ledger.model import Json, Node
from ultimatethinking.ledger.qualified_ids import is_qualified, qualify, split_qualified
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.view import ledger_of
from ultimatethinking.plugin import Outcome, Refusal, View
from ultimatethinking.plugin.builtin import call_of
from ultimatethinking.prose.text import listed, shorten
from ultimatethinking.store.stored_sessions import StoredSessions
from ultimatethinking.tools.arguments.types import Arguments, Id
from ultimatethinking.tools.base import BuiltinTool
from ultimatethinking.tools.replies.paging import cursor_number, page


class HistoryInput(Arguments):
    branch_id: str | None = None
    ids: list[Id] | None = None
    cursor: str | None = None


class GetThoughtHistory(BuiltinTool[HistoryInput]):
    name = "get_thought_history"
    description = (
        "Reread thoughts in full, oldest first: all, one branch, or given ids (t3 or SESSION/t3)."
    )
    toolset = "session"
    pages = True
    Input = HistoryInput

    def run(self, view: View, args: HistoryInput) -> Outcome:
        ledger, call = ledger_of(view), call_of(view)
        by_session: dict[str, list[str]] = {}
        own = []
        for name in args.ids or ():
            if parts := split_qualified(name):
                by_session.setdefault(parts[0], []).append(parts[1])
            else:
                own.append(name)
        nodes = _named(ledger, own) if args.ids else list(ledger.thoughts.values())
        if args.branch_id:
            _require_branch(ledger, args.branch_id)
            nodes = [node for node in nodes if node.branch == args.branch_id]
        start = cursor_number(args.cursor)
        entries: Iterable[tuple[int, str, Json]]
        if by_session:
            found = [*_from_elsewhere(call.stored, by_session), *map(describe_node, nodes)]
            entries = [(place, "thoughts", entry) for place, entry in enumerate(found)][start:]
        else:
            # The cursor is a place in the session, so it stays good as the window moves.
            entries = ((n.order, "thoughts", describe_node(n)) for n in nodes if n.order >= start)
        shown = ((place, name, _explained(view, entry)) for place, name, entry in entries)
        return Outcome(page({"thoughts": []}, shown, call.reply_budget))


def _explained(view: View, thought: Json) -> Json:
    if "findings" in thought:
        thought["findings"] = with_reasons(thought["findings"], call_of(view).recall)
    return thought


def _from_elsewhere(stored: StoredSessions, by_session: dict[str, list[str]]) -> Iterator[Json]:
    for session_id, names in by_session.items():
        key = stored.find(session_id)
        ledger = stored.load(key) if key else None
        if not (key and ledger):
            raise Refusal(
                f"ids names session {shorten(session_id, 40)!r}, which this project does not "
                "have: pass an id as a reply gave it. search_thoughts finds earlier thoughts."
            )
        if ledger.evicted_count and not all(map(ledger.resolve, names)):
            ledger = stored.load_whole(key) or ledger
        for node in _named(ledger, names, f"session {shorten(session_id, 40)!r}"):
            entry = describe_node(node)
            entry |= {"id": qualify(session_id, node.id), "sessionId": session_id}
            if fate := ledger.fate(node.id):
                entry["by"] = fate[1] if is_qualified(fate[1]) else qualify(session_id, fate[1])
            yield entry


def _named(ledger: Ledger, names: list[str], place: str = "this session's window") -> list[Node]:
    """An item or a finding stands for the thoughts that it came with."""
    ids: set[str] = set()
    unknown = []
    for name in names:
        found = ledger.resolve(name) or ""
        if found in ledger.nodes:
            ids.add(found)
        elif found in ledger.findings:
            ids.add(ledger.findings[found].thought)
        elif found in ledger.items and ledger.items[found].raisers:
            ids.update(ledger.items[found].raisers)
        else:
            unknown.append(shorten(name, 20))
    if unknown:
        known = list(ledger.thoughts)
        fix = f"pass ids from {known[0]} to {known[-1]}" if known else "it has no thoughts"
        raise Refusal(f"ids names {listed(unknown)}, not in {place}: {fix}.")
    return sorted(ledger.nodes_of(ids), key=lambda node: node.order)


def _require_branch(ledger: Ledger, name: str) -> None:
    if name not in ledger.branches and all(n.branch != name for n in ledger.thoughts.values()):
        known = listed([shorten(branch, 30) for branch in ledger.branches], 10)
        fix = f"pass one of {known}" if known else "leave it out, as there are none"
        raise Refusal(f"branchId {shorten(name, 30)!r} is not a branch of this session: {fix}.")
