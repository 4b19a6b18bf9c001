"""Turns the thinking calls in clients' transcripts into stored sessions."""

import dataclasses
import hashlib
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from ultimatethinking.cli.inputs.transcripts import Call, Transcript
from ultimatethinking.cli.lint.calls import Replay, by_server, replay_registry, replay_settings
from ultimatethinking.config import Settings
from ultimatethinking.ledger.model import Json, stored_time
from ultimatethinking.store.base import SessionKey, Store
from ultimatethinking.store.log import import_commit, whole_document

# The files have moved on since, so today they cannot say whether a citation was right.
_NOT_CHECKED = frozenset(("broken-citation",))


class Recovered(NamedTuple):
    """A session that was replayed from a transcript."""

    file: str
    workspace: str
    document: Json


class Placed(NamedTuple):
    key: SessionKey
    thoughts_added: int


class Recovery:
    def __init__(self, settings: Settings) -> None:
        disabled = settings.disabled_checks | _NOT_CHECKED
        self._settings = dataclasses.replace(settings, disabled_checks=disabled)
        self.registry = replay_registry(replay_settings(self._settings, window=1))
        self.notes: list[str] = []  # on each call that was left out

    def sessions(self, file: str, transcript: Transcript, workspace: str) -> Iterator[Recovered]:
        for calls in by_server(transcript.calls, self.registry):
            window = max(self._settings.max_history_size, len(calls))
            settings = replay_settings(self._settings_in(workspace), window)
            replay = Replay(calls, settings, self.registry)
            for call in calls:
                if cause := replay.send(call):
                    self.notes.append(f"{file}:{call.line}: a call was left out: {cause}")
            for document, made_by in replay.sessions():
                if document["thoughts"]:
                    yield Recovered(file, workspace, _backdated(document, made_by))

    def _settings_in(self, workspace: str) -> Settings:
        """A transcript's folder is where its agent started, so its whole checkout is in reach.

        A workspace that the user gave stays a limit on the files that are opened.
        """
        if not self._settings.start_folder and workspace == self._settings.workspace:
            return self._settings
        return dataclasses.replace(self._settings, workspace=workspace, start_folder=workspace)


def place(store: Store, session: Recovered) -> Placed:
    """Store what is new of it. Sessions are told apart by their thoughts.

    A transcript has no lasting id for one: a client copies a conversation into a new file when it
    is resumed, and a subagent's calls may stand in its parent's transcript too.
    """
    texts = _texts(session.document)
    # Where the calls went to this server, it may have stored them itself.
    for summary in store.sessions(None, session_id=session.document["sessionId"]):
        if not set(texts).isdisjoint(_texts(whole_document(store, summary.key))):
            return Placed(summary.key, 0)
    stem = "import-" + hashlib.sha256(texts[0].encode()).hexdigest()[:6]
    key, attempt = SessionKey(session.workspace, stem), 1
    while (added := _add_under(store, key, session.document)) is None:
        attempt += 1
        key = key._replace(id=f"{stem}-{attempt}")
    return Placed(key, added)


def _add_under(store: Store, key: SessionKey, document: Json) -> int | None:
    """The number of thoughts added, or None if another session has that id."""
    texts, before = _texts(document), store.read(key)
    copy = whole_document(store, key)
    stored = _texts(copy)
    if copy and (not stored or stored[: len(texts)] == texts):  # One that was cleared stays so.
        return 0
    # The conversation has gone on. The copy is replaced only if nothing was written to it since.
    is_untouched = bool(before and before.position.version == 1)
    if copy and not (is_untouched and texts[: len(stored)] == stored):
        return None
    commit = import_commit(document | {"sessionId": key.id}, key)
    commit.rewrite = bool(copy)
    with store.writing(key) as writer:
        now = writer.read(before.position if before else None)
        if (now and now.position) != (before and before.position):
            return 0  # Another import has just stored it.
        writer.append(commit)
    return len(texts) - len(stored)


def _texts(document: Json | None) -> list[str]:
    return [thought["thought"] for thought in document["thoughts"]] if document else []


def _backdated(document: Json, made_by: dict[str, Call]) -> Json:
    """Give it the times at which the calls were made, where the transcript has them."""
    nodes = [*document["thoughts"], *document["records"]]
    for node in nodes:
        call = made_by.get(node["id"])
        node["createdAt"] = _past_time(call.time if call else None) or node["createdAt"]
    times = [node["createdAt"] for node in nodes]
    return document | {"createdAt": min(times), "updatedAt": max(times)}


def _past_time(written: str | None) -> str | None:
    try:
        moment = datetime.fromisoformat(written or "").astimezone(UTC)
        return stored_time(min(moment, datetime.now(UTC)))
    except (ValueError, OverflowError, OSError):
        return None
