"""Opening connections, and a pool of them.

psycopg's own pool connects in the background, with backoff. A caller would wait out a timeout
without learning the cause, and go on failing for a while after the database is back.
"""

import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus

from ultimatethinking.errors import StoreError
from ultimatethinking.store.postgres import failures

T = TypeVar("T")

POOL_SIZE = 12
LOCK_WAIT_SECONDS = 5.0
ANSWER_SECONDS = 8.0
BULK_ANSWER_SECONDS = 600.0  # for migrations, imports and deletions
_CONNECT_SECONDS = 3
_RESPITE_SECONDS = 2.0
# A replica that freezes or loses its network while it writes must not lock the session for ever.
_ABANDONED_SECONDS = 30


class Connection(psycopg.Connection[Any]):
    """Gives up on a database that has frozen, which TCP alone would never notice."""

    patience = ANSWER_SECONDS
    diagnosis: failures.Diagnosis  # its Connector's

    def explain(self, error: psycopg.Error) -> StoreError:
        return self.diagnosis.failed(error, connected=not self.closed)

    def wait(self, gen: PQGen[T], interval: float = 0.1, timeout: float | None = None) -> T:
        started = time.monotonic()
        try:
            return super().wait(gen, interval, timeout or self.patience)
        except psycopg.Error:
            if time.monotonic() - started < self.patience:
                raise
            self.close()
            raise failures.Unanswered from None


class Connector:
    def __init__(self, url: str) -> None:
        self._parameters = _parse(url)
        self._silent_until = 0.0
        self._diagnosis = failures.Diagnosis()

    def connect(self) -> Connection:
        if time.monotonic() < self._silent_until:
            raise failures.unanswered()
        try:
            connection = Connection.connect(autocommit=True, **self._parameters)
        except psycopg.Error as error:
            # So that the calls queued behind this one do not each wait as long.
            if isinstance(error, psycopg.errors.ConnectionTimeout):
                self._silent_until = time.monotonic() + _RESPITE_SECONDS
            raise failures.cannot_connect(error) from None
        except ValueError:
            raise failures.bad_url() from None
        connection.diagnosis = self._diagnosis
        try:
            connection.execute(
                f"SET lock_timeout = '{LOCK_WAIT_SECONDS}s'; "
                f"SET idle_in_transaction_session_timeout = '{_ABANDONED_SECONDS}s'; "
                # A reply says that the call is stored, so it must be on disk.
                "SELECT set_config('synchronous_commit', 'on', false) "
                "WHERE current_setting('synchronous_commit') = 'off'"
            )
        except psycopg.Error as error:
            explained = connection.explain(error)
            connection.close()
            raise explained from None
        return connection


class Pool:
    """Lends each borrower one connection. They are opened as needed and kept."""

    def __init__(self) -> None:
        self._slots = threading.BoundedSemaphore(POOL_SIZE)
        self._lock = threading.Lock()
        self._idle: list[Connection] = []

    @contextmanager
    def slot(self) -> Iterator[None]:
        """The right to have one connection out."""
        if not self._slots.acquire(timeout=ANSWER_SECONDS):
            raise failures.unchanged("all connections to it are busy", "Send the call again.")
        try:
            yield
        finally:
            self._slots.release()

    def take(self) -> Connection | None:
        with self._lock:
            return self._idle.pop() if self._idle else None

    def give_back(self, connection: Connection) -> None:
        if connection.pgconn.transaction_status != TransactionStatus.IDLE:
            connection.close()
            return
        connection.patience = ANSWER_SECONDS
        with self._lock:
            self._idle.append(connection)

    def empty(self) -> None:
        while connection := self.take():
            connection.close()


def _parse(url: str) -> dict[str, Any]:
    try:
        given = conninfo_to_dict(url)
    except (psycopg.Error, ValueError):
        raise failures.bad_url() from None
    # An unescaped @ or / moves part of the password into these, and so into a name look-up.
    hosts, ports = str(given.get("host", "")), str(given.get("port", ""))
    if "@" in hosts[1:] + str(given.get("dbname", "")) or not re.fullmatch("[0-9,]*", ports):
        raise failures.bad_url()
    timeout = os.environ.get("PGCONNECT_TIMEOUT", _CONNECT_SECONDS)
    defaults = {"connect_timeout": timeout, "fallback_application_name": "ultimatethinking"}
    return {**defaults, **given, "client_encoding": "utf8"}
