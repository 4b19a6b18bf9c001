"""Which sessions live processes are using.

A hold is a shared advisory lock on a connection of its own, so it ends with its process however
that dies. A restart of the database ends it too, and the process's next hold takes it again.
"""

import threading
from contextlib import suppress

import psycopg

from ultimatethinking.store.base import SessionKey
from ultimatethinking.store.postgres.connections import Connection, Connector
from ultimatethinking.store.postgres.encoding import hold_lock


class Holds:
    def __init__(self, connector: Connector) -> None:
        self._connector = connector
        self._lock = threading.RLock()
        self._connection: Connection | None = None
        self._held: set[SessionKey] = set()

    def take(self, key: SessionKey, *, alone: bool) -> bool:
        with self._lock:
            if self._connection:
                with suppress(psycopg.Error):
                    return self._take(self._connection, key, alone)
                self._disconnect()
            connection = self._connection = self._connector.connect()
            try:
                for held in self._held:
                    _advisory(connection, "advisory_lock_shared", held)
                return self._take(connection, key, alone)
            except psycopg.Error as error:
                explained = connection.explain(error)
                self._disconnect()
                raise explained from None

    def release(self, key: SessionKey) -> None:
        with self._lock:
            if key in self._held and self._connection:
                try:
                    _advisory(self._connection, "advisory_unlock_shared", key)
                except psycopg.Error:
                    self._disconnect()
            self._held.discard(key)

    def close(self) -> None:
        with self._lock:
            # Closing alone would let them go only some time after this returns.
            if self._connection:
                with suppress(psycopg.Error):
                    self._connection.execute("SELECT pg_advisory_unlock_all()")
            self._held.clear()
            self._disconnect()

    def _take(self, connection: Connection, key: SessionKey, alone: bool) -> bool:
        # A connection's own shared lock does not stand in the way of its exclusive one.
        if alone and not _advisory(connection, "try_advisory_lock", key):
            return False
        if key in self._held:
            connection.execute("SELECT")  # fails if the lock went with its connection
        else:
            _advisory(connection, "advisory_lock_shared", key)
        if alone:
            _advisory(connection, "advisory_unlock", key)
        self._held.add(key)
        return True

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None


def _advisory(connection: Connection, function: str, key: SessionKey) -> bool:
    [(outcome,)] = connection.execute(f"SELECT pg_{function}(%s)", [hold_lock(key)])
    return bool(outcome)
