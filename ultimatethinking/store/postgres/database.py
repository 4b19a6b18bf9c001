"""Transactions on pooled connections."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import psycopg
from psycopg.pq import TransactionStatus

from ultimatethinking.errors import StoreError
from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.postgres import failures, schema
from ultimatethinking.store.postgres.connections import Connection, Connector, Pool
from ultimatethinking.store.postgres.encoding import write_lock

_READ = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
# A writer must see what was committed while it waited for its lock.
_WRITE = "BEGIN ISOLATION LEVEL READ COMMITTED"


class Database:
    def __init__(self, connector: Connector) -> None:
        self._connector = connector
        self._pool = Pool()
        self._thread = threading.local()

    @contextmanager
    def transaction(self, writing: Sequence[SessionKey] = ()) -> Iterator[Connection]:
        """Read-only, unless it is `writing` sessions, whose other writers then wait.

        One begun inside another joins it, so a thread never needs a second connection.
        """
        numbers = sorted(map(write_lock, writing))  # one order for all, so none deadlock
        locks = [f"SELECT pg_advisory_xact_lock({number})" for number in numbers]
        if outer := getattr(self._thread, "connection", None):
            with _explained(outer):
                for lock in locks:
                    outer.execute(lock, prepare=False)
                yield outer
            return
        with self._pool.slot():
            connection = self._begin([_WRITE, *locks] if writing else [_READ])
            self._thread.connection = connection
            try:
                with _explained(connection):
                    yield connection
                    _commit(connection, writing)
            finally:
                self._thread.connection = None
                self._finish(connection)

    def close(self) -> None:
        self._pool.empty()

    def _begin(self, statements: list[str]) -> Connection:
        if kept := self._pool.take():
            try:
                return self._start(kept, statements)
            except _Stale:
                self._pool.empty()  # the database has restarted or been replaced under them all
        try:
            return self._start(self._connect(), statements)
        except _Stale as stale:
            raise stale.explained from None

    def _connect(self) -> Connection:
        connection = self._connector.connect()
        try:
            with _explained(connection):
                schema.migrate(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _start(self, connection: Connection, statements: list[str]) -> Connection:
        """In one round trip. It reads the version too, which a newer replica may have raised."""
        try:
            cursor = connection.execute(
                "; ".join([*statements, schema.VERSION_QUERY]), prepare=False
            )
            while cursor.nextset():
                pass
            [(version,)] = cursor.fetchall()
            schema.refuse_newer(version)
            if version < max(schema.MIGRATIONS):  # a new connection migrates it
                raise _Stale(failures.unchanged("it is being restored", "Send the call again."))
        except psycopg.Error as error:
            explained = connection.explain(error)
            stale = connection.closed or isinstance(error, psycopg.errors.UndefinedTable)
            connection.close()
            raise (_Stale(explained) if stale else explained) from None
        except BaseException:
            connection.close()
            raise
        return connection

    def _finish(self, connection: Connection) -> None:
        if connection.pgconn.transaction_status == TransactionStatus.INTRANS:
            with suppress(psycopg.Error):
                connection.execute("ROLLBACK", prepare=False)
        self._pool.give_back(connection)


class _Stale(Exception):
    """A connection failed before its transaction did anything, and a new one might not."""

    def __init__(self, explained: StoreError) -> None:
        self.explained = explained


@contextmanager
def _explained(connection: Connection) -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        raise connection.explain(error) from None


def _commit(connection: Connection, writing: Sequence[SessionKey]) -> None:
    # After a failure that the caller swallowed, COMMIT would roll back and report no error.
    if connection.pgconn.transaction_status != TransactionStatus.INTRANS:
        raise failures.unchanged("a statement failed", "Send the call again.")
    try:
        connection.commit()
    except psycopg.Error:
        if writing:
            raise failures.uncertain(writing[0]) from None
        raise
