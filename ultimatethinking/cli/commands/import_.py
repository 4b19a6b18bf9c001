"""`import FILE...`: add exports, and the thoughts in transcripts, to the store."""

import argparse
from contextlib import closing
from typing import NamedTuple

from ultimatethinking.cli import options
from ultimatethinking.cli.inputs.decoding import BadFile
from ultimatethinking.cli.inputs.exports import checked_export
from ultimatethinking.cli.inputs.recordings import (
    Source,
    find_sources,
    is_local_path,
    read_recording,
)
from ultimatethinking.cli.lint.calls import THINKING_TOOLS, by_server
from ultimatethinking.cli.transcript_import import Recovered, Recovery, place
from ultimatethinking.config import PREFIX, Settings, home_directory, workspace_name
from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.export.kinship import Kinship, kinship, normalized
from ultimatethinking.ledger.model import Json
from ultimatethinking.render.listings import counted
from ultimatethinking.render.terminal import note, say, track
from ultimatethinking.store.base import SessionKey, Store
from ultimatethinking.store.factory import open_store
from ultimatethinking.store.log import import_commit, whole_document
from ultimatethinking.store.scope import Scope

EXAMPLE = "import session.json --dir ~/.ultimatethinking"

_CONFLICTS = {
    Kinship.AHEAD: "has more of session {id!r} than {other} does",
    Kinship.DIFFERENT: "holds a different session from {other}, with the same id {id!r}",
}


class _Incoming(NamedTuple):
    file: str
    key: SessionKey
    document: Json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        help="a JSON export, a client's transcript or a folder of them; - for stdin",
    )
    options.add_store_options(parser)
    options.add_workspace_option(parser)


def run(args: argparse.Namespace) -> int:
    settings = options.stored_settings(args)
    found = _Found(settings, workspace_given=bool(args.workspace))
    faults: list[str] = []
    for source in track(list(find_sources(args.files)), "Reading"):
        try:
            found.read(source)
        except BadFile as fault:
            (faults if source.was_named else found.notes).append(str(fault))
    _stop_at(faults)
    if not (settings.directory or settings.database_url):
        raise Refusal(
            f"There is no store to import into: pass --dir {home_directory()}, or set {PREFIX}DIR."
        )
    # Of several copies of one conversation, the fullest is the one to take.
    recovered = sorted(found.recovered, key=lambda session: -len(session.document["thoughts"]))
    with closing(open_store(settings)) as store:
        new, known = _sort_out(store, found.exports, anywhere=not args.workspace)
        added = [_add(store, session) for session in track(new, "Importing")]
        added += [_add_recovered(store, session) for session in track(recovered, "Importing")]
        for workspace in {s.key.workspace for s in new} | {s.workspace for s in recovered}:
            Scope(store, settings.kept_to(workspace)).record_places()
    for line in (*added, *known):
        say(line)
    for remark in found.notes if added or known else (*found.notes, "No thoughts were found."):
        note(remark)
    return 0


class _Found:
    """The sessions in the files that have been read."""

    def __init__(self, settings: Settings, *, workspace_given: bool) -> None:
        self._workspace, self._workspace_given = settings.workspace, workspace_given
        self._recovery = Recovery(settings)
        self.exports: list[_Incoming] = []
        self.recovered: list[Recovered] = []
        self.notes = self._recovery.notes

    def read(self, source: Source) -> None:
        name, registry = source.name, self._recovery.registry
        recording = read_recording(name, (*THINKING_TOOLS, *registry.tools))
        self.notes += recording.skipped
        transcript = recording.transcript
        strays = recording.others if source.was_named and not transcript else []
        for located in (*recording.exports, *strays):  # A stray is refused, with the reason.
            document = checked_export(recording.file, located)
            named = None if self._workspace_given else document.get("workspace")
            key = SessionKey(named or self._workspace, document["sessionId"])
            self.exports.append(_Incoming(name, key, normalized(document)))
        if transcript and by_server(transcript.calls, registry):
            workspace = self._workspace_for(name, transcript.folder)
            self.recovered += self._recovery.sessions(name, transcript, workspace)

    def _workspace_for(self, name: str, folder: str | None) -> str:
        if self._workspace_given:
            return self._workspace
        if not (folder and is_local_path(folder)):
            raise BadFile(name, "names no project folder of this machine: pass --workspace.")
        return workspace_name(folder)


def _sort_out(
    store: Store, incoming: list[_Incoming], *, anywhere: bool
) -> tuple[list[_Incoming], list[str]]:
    """The sessions to add, and a line for each that is there already. One conflict stops all."""
    stored: dict[str, list[SessionKey]] = {}
    for summary in store.sessions(None):
        stored.setdefault(summary.key.id, []).append(summary.key)
    new: dict[SessionKey, _Incoming] = {}
    known, faults = [], []
    # Of several copies of one session, the fullest is the one to take.
    for session in sorted(incoming, key=_fullness, reverse=True):
        file, key, document = session
        keys = [k for k in stored.get(key.id, ()) if anywhere or k == key]
        copies = {k: copy for k in keys if (copy := whole_document(store, k))}
        copies |= {key: new[key].document} if key in new else {}
        kin = {k: kinship(document, copy) for k, copy in copies.items()}
        containing = [k for k in kin if kin[k] is Kinship.CONTAINED]
        if key in containing:
            known.append(f"{file}: session {key.id} is already stored. Nothing was added.")
        elif containing:
            known.append(
                f"{file}: session {key.id} is already stored, in {containing[0].workspace}. "
                "Nothing was added: pass --workspace to copy it to another."
            )
        elif key in kin:
            other = new[key].file if key in new else "the store"
            faults.append(
                f"{file}: {_CONFLICTS[kin[key]].format(id=key.id, other=other)}. Import never "
                "overwrites: delete that one first, or pass another --workspace."
            )
        else:
            new[key] = session
    _stop_at(faults)
    return list(new.values()), known


def _fullness(session: _Incoming) -> tuple[str, int]:
    return session.document["updatedAt"], len(session.document["thoughts"])


def _add(store: Store, session: _Incoming) -> str:
    file, key, document = session
    commit = import_commit(document, key)
    with store.writing(key) as writer:
        if writer.read(None):
            return f"{file}: session {key.id} was stored a moment ago. Nothing was added."
        writer.append(commit)
    thoughts = counted(len(document["thoughts"]), "thought")
    return f"{file}: imported session {key.id} ({thoughts}) into {key.workspace}."


def _add_recovered(store: Store, session: Recovered) -> str:
    key, added = place(store, session)
    if not added:
        return f"{session.file}: session {key.id} is already stored. Nothing was added."
    thoughts = counted(added, "thought")
    return f"{session.file}: imported session {key.id} ({thoughts}) into {key.workspace}."


def _stop_at(faults: list[str]) -> None:
    for fault in faults:
        note(fault)
    if faults:
        raise Refusal("Nothing was imported.")
