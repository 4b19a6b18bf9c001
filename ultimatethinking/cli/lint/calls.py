"""Replays recorded tool calls through the server's own code, on a store in memory."""

import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import orjson

from ultimatethinking.cli.inputs.transcripts import Call
from ultimatethinking.cli.lint.report import SECRET_CODE, Report, redacted
from ultimatethinking.config import MAX_INTEGER, MAX_NESTING, Settings
from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.drafts import NewThought
from ultimatethinking.ledger.export.document import to_document
from ultimatethinking.ledger.kinds import Kind
from ultimatethinking.ledger.model import LINK_FIELDS, Json
from ultimatethinking.ledger.qualified_ids import split_qualified
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.ledger.view import ledger_of
from ultimatethinking.plugin import Outcome, View
from ultimatethinking.prose.text import well_formed
from ultimatethinking.sessions.dispatcher import Dispatcher
from ultimatethinking.sessions.registry import Registry
from ultimatethinking.store import log
from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.memory import MemoryStore
from ultimatethinking.tools.arguments.reader import nests_deeper_than
from ultimatethinking.tools.arguments.types import ThoughtNumber
from ultimatethinking.tools.base import BuiltinTool, Intent, Route
from ultimatethinking.tools.thinking import ThoughtInput, is_retry, thought_fields

OWN_TOOL = "sequential_thinking"
THINKING_TOOLS = (OWN_TOOL, "sequentialthinking", "sequentialthinking_tools")
_NEW_ID = re.compile(r"([traodqf])([1-9][0-9]{0,8})")
_LONG_AGO = "1970-01-01T00:00:00.000Z"


class _RecordedInput(ThoughtInput):
    """Only the text is required, and half of a pair is let pass, as other servers do."""

    thought_number: ThoughtNumber | None = None  # type: ignore[assignment]
    total_thoughts: ThoughtNumber = 1
    next_thought_needed: bool = True

    @classmethod
    def conflicts(cls, values: Mapping[str, Any]) -> Any:
        return ()


class RecordedThought(BuiltinTool[_RecordedInput]):
    """Takes the arguments of any of the three thinking tools."""

    name = "recorded_thought"
    description = ""
    toolset = "core"
    read_only = False
    Input = _RecordedInput

    def route(self, args: _RecordedInput) -> Route:
        return Route(Intent.CONTINUE)

    def run(self, view: View, args: _RecordedInput) -> Outcome:
        ledger = ledger_of(view)
        number = args.thought_number or (last.number + 1 if (last := ledger.last_thought) else 1)
        fields = thought_fields(args, number)
        return Outcome({}, [] if is_retry(ledger, fields) else [NewThought(fields)])


def replay_settings(settings: Settings, window: int) -> Settings:
    return dataclasses.replace(
        settings,
        toolsets=None,
        # Credentials are replaced even when they go unreported, since messages quote thoughts.
        disabled_checks=settings.disabled_checks - {SECRET_CODE},
        max_history_size=window,
        max_branches=MAX_INTEGER,
        max_sessions=MAX_INTEGER,
    )


def replay_registry(settings: Settings) -> Registry:
    registry = Registry(settings)
    registry.tools[RecordedThought.name] = RecordedThought()
    return registry


def by_server(calls: Iterable[Call], registry: Registry) -> list[list[Call]]:
    """The calls that changed each thinking server's state.

    Our other tools are among them, because thoughts link to the ids that those hand out.
    """
    writers = {name for name, tool in registry.tools.items() if not tool.read_only}
    groups: dict[tuple[str, str], list[Call]] = {}
    for call in calls:
        if not call.failed and (call.tool in THINKING_TOOLS or call.tool in writers):
            family = call.tool if call.tool in THINKING_TOOLS else OWN_TOOL
            groups.setdefault((call.server, family), []).append(call)
    return [group for group in groups.values() if any(c.tool in THINKING_TOOLS for c in group)]


class Replay:
    """The calls to one server."""

    def __init__(self, calls: Sequence[Call], settings: Settings, registry: Registry) -> None:
        self._registry, self._workspace, self._store = registry, settings.workspace, MemoryStore()
        self._arrived: list[Json] = []
        self._dispatcher = Dispatcher(
            settings, self._store, registry, on_thought=self._arrived.append
        )
        self._thoughts: list[tuple[int, str, Json]] = []  # line, session and history entry
        self._made_by: dict[tuple[str, str], Call] = {}  # by session, and thought or record
        self._begun_elsewhere = self._seed_counters(calls)

    def send(self, call: Call) -> str | None:
        """Returns why a thought was refused, if it was."""
        is_thought = call.tool in THINKING_TOOLS
        tool = RecordedThought.name if is_thought else call.tool
        try:
            reply = orjson.loads(self._dispatcher.call(tool, call.arguments, _session_of(call)))
        except Refusal as refusal:
            return self._without_credentials(refusal, call.arguments) if is_thought else None
        self._thoughts += [(call.line, reply["sessionId"], entry) for entry in self._arrived]
        for made in self._arrived or ([reply] if "id" in reply else []):
            self._made_by[reply["sessionId"], made["id"]] = call
        self._arrived.clear()
        return None

    def finish(self, report: Report) -> None:
        ledgers = {s.key.id: log.load(self._store, s.key) for s in self._store.sessions(None)}
        for line, session_id, entry in self._thoughts:
            findings = entry.get("findings", [])
            links = (sent for name in LINK_FIELDS for sent in entry.get(name, ()))
            # Such a thought's links may name what the recording does not have.
            if session_id in self._begun_elsewhere or any(map(split_qualified, links)):
                findings = [found for found in findings if found["code"] != "unknown-reference"]
            ledger = ledgers[session_id]
            report.add(line, findings, ledger.nodes.get(entry["id"]) if ledger else None)

    def sessions(self) -> Iterator[tuple[Json, dict[str, Call]]]:
        """Each session's export, and the call that made each of its thoughts and records."""
        for summary in self._store.sessions(None):
            if ledger := log.load(self._store, summary.key):
                made_by = {name: self._made_by.get((summary.key.id, name)) for name in ledger.nodes}
                yield to_document(ledger, summary.key.id), {n: c for n, c in made_by.items() if c}

    def _seed_counters(self, calls: Sequence[Call]) -> set[str]:
        """Make ids count on as the replies show, in sessions that are older than the recording."""
        counters: dict[str, dict[str, int]] = {}
        for call in calls:
            if session_id := _session_of(call):
                for kind, number in _ids_given(call.reply):
                    counters.setdefault(session_id, {}).setdefault(kind, number - 1)
        older = {
            name: used
            for name, used in counters.items()
            if used.get(Kind.THOUGHT) or used.get(Kind.RECORD)
        }
        for session_id, used in older.items():
            ledger, key = Ledger(), SessionKey(self._workspace, session_id)
            ledger.created_at = ledger.updated_at = _LONG_AGO
            ledger.counters = used
            with self._store.writing(key) as writer:
                writer.append(log.import_commit(to_document(ledger, session_id), key))
        return set(older)

    def _without_credentials(self, refusal: Refusal, arguments: object) -> str:
        """A refusal quotes the start of a bad value, which is too little to be recognised."""
        if nests_deeper_than(arguments, MAX_NESTING):
            return str(refusal)
        found: list[tuple[str, str]] = []
        redacted(self._registry.checks, arguments, found, "")
        if found:
            return "the arguments are not valid, and are not quoted as they hold a credential."
        return str(refusal)


def _session_of(call: Call) -> str | None:
    """Later calls may name the id that the server made up for this one."""
    session_id = call.reply.get("sessionId")
    return well_formed(session_id) if isinstance(session_id, str) else None


def _ids_given(reply: Json) -> Iterable[tuple[str, int]]:
    entries = [reply]
    for name in ("opened", "findings"):
        entries += reply[name] if isinstance(reply.get(name), list) else []
    ids = (_NEW_ID.fullmatch(str(e.get("id"))) for e in entries if isinstance(e, dict))
    return sorted((found[1], int(found[2])) for found in ids if found)
