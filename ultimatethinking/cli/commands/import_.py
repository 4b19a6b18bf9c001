"""`import FILE...`: add exported sessions to the store. It never changes one that is there."""

import argparse
from contextlib import closing
from typing import NamedTuple

from ultimatethinking.cli import options
from ultimatethinking.cli.inputs.decoding import BadFile
from ultimatethinking.cli.inputs.exports import read_exports
from ultimatethinking.config import PREFIX, home_directory
from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.export.kinship import Kinship, kinship, normalized
from ultimatethinking.ledger.model import Json
from ultimatethinking.render.listings import counted
from ultimatethinking.render.terminal import note, say, track
from ultimatethinking.store.base import SessionKey, Store
from ultimatethinking.store.factory import open_store
from ultimatethinking.store.log import import_commit, whole_document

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
    parser.add_argument("files", metavar="FILE", nargs="+", help="a JSON export, or - for stdin")
    options.add_store_options(parser)
    options.add_workspace_option(parser)


def run(args: argparse.Namespace) -> int:
    settings = options.stored_settings(args)
    faults: list[str] = []
    incoming = []
    for name in track(args.files, "Reading"):
        try:
            for document in read_exports(name):
                named = None if args.workspace else document.get("workspace")
                key = SessionKey(named or settings.workspace, document["sessionId"])
                incoming.append(_Incoming(name, key, normalized(document)))
        except BadFile as fault:
            faults.append(str(fault))
    _stop_at(faults)
    if not (settings.directory or settings.database_url):
        raise Refusal(
            f"There is no store to import into: pass --dir {home_directory()}, or set {PREFIX}DIR."
        )
    with closing(open_store(settings)) as store:
        new, known = _sort_out(store, incoming, anywhere=not args.workspace)
        added = [_add(store, session) for session in track(new, "Importing")]
    for line in (*added, *known):
        say(line)
    return 0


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
        holders = [k for k in kin if kin[k] is Kinship.CONTAINED]
        if key in holders:
            known.append(f"{file}: session {key.id} is already stored. Nothing was added.")
        elif holders:
            known.append(
                f"{file}: session {key.id} is already stored, in {holders[0].workspace}. "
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


def _stop_at(faults: list[str]) -> None:
    for fault in faults:
        note(fault)
    if faults:
        raise Refusal("Nothing was imported.")
