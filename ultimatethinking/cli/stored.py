"""Opens the store for commands that look at sessions."""

import argparse
import dataclasses
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ultimatethinking.cli import options
from ultimatethinking.cli.selection import add_session_argument, find_session
from ultimatethinking.config import Settings
from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.model import Json
from ultimatethinking.store.base import SessionKey, Store
from ultimatethinking.store.factory import open_store
from ultimatethinking.store.log import import_commit, whole_document


def add_session_options(parser: argparse.ArgumentParser) -> None:
    add_session_argument(parser)
    add_scope_options(parser)


def add_scope_options(parser: argparse.ArgumentParser) -> None:
    options.add_store_options(parser)
    parser.add_argument("--workspace", help="only the sessions of this project's folder")


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def scope(args: argparse.Namespace, settings: Settings) -> str | None:
    """The workspace that `--workspace` keeps a command to. None: all of them."""
    return settings.workspace if args.workspace else None


@contextmanager
def reading(settings: Settings) -> Iterator[Store]:
    """A store that creates no file, even in a directory that has JSON sessions and no database."""
    if settings.directory and lacks_database(settings):
        yield _json_sessions(settings.directory, settings.workspace)
    else:
        with closing(open_store(settings)) as store:
            yield store


def chosen_document(args: argparse.Namespace) -> tuple[SessionKey, Json]:
    """The whole of the session that SESSION names."""
    settings = options.stored_settings(args)
    with reading(settings) as store:
        key = find_session(store, settings, args.session, scope(args, settings)).key
        document = whole_document(store, key)
    if not document:
        raise Refusal(f"Session {key.id!r} was deleted a moment ago.")
    return key, document


def lacks_database(settings: Settings) -> bool:
    """Whether the store is a directory that exists, and has no database in it."""
    if not (directory := settings.directory):
        return False
    from ultimatethinking.store.sqlite.database import FILE_NAME

    try:
        return FILE_NAME not in os.listdir(directory)  # noqa: PTH208 - far quicker than iterdir
    except OSError:
        return False  # the store tells a directory that is missing from one that is wrong


def _json_sessions(directory: Path, workspace: str) -> Store:
    from ultimatethinking.store.memory import MemoryStore
    from ultimatethinking.store.mirror import read_mirrors

    store = MemoryStore()
    store.persistent = True  # with no checkpoint, it keeps what has left the window
    for key, exported in read_mirrors(directory, workspace):
        with store.writing(key) as writer:
            if not writer.read(None):
                writer.append(dataclasses.replace(import_commit(exported, key), checkpoint=None))
    return store
