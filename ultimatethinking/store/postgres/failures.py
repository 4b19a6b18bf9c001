"""What to say when the database fails.

The driver's own messages are never passed on. They quote parts of the URL, and in a mistyped URL
any part may be a piece of the password.
"""

import psycopg
from psycopg import errors

from ultimatethinking.config import PREFIX
from ultimatethinking.errors import StoreError
from ultimatethinking.store.base import SessionKey

URL_VARIABLE = f"{PREFIX}DATABASE_URL"

_WHEN_BACK = "Send the call again when it is back."
_CHECK_URL = f"Correct {URL_VARIABLE}."
# A failure to connect has no code, so it is told by its wording: text, cause, advice.
_CONNECTION_FAILURES = (
    ("authentication failed", "it refused the user name or password", _CHECK_URL),
    ("no password supplied", "it asks for a password", _CHECK_URL),
    ("does not exist", "the database, role or certificate file does not exist", _CHECK_URL),
    ("pg_hba.conf", "its pg_hba.conf does not admit this connection", "Add an entry there."),
    ("permission denied for database", "the role may not connect", "Grant it CONNECT."),
    ("too many", "it has too many connections", "Raise its limit, or run fewer replicas."),
    (
        "slots are reserved",
        "it has too many connections",
        "Raise its limit, or run fewer replicas.",
    ),
    ("the database system is", "it is starting or stopping", _WHEN_BACK),
    ("resolve host", "its host name does not resolve", _CHECK_URL),
    ("connection refused", "nothing listens at its address", _WHEN_BACK),
    ("timeout expired", "it does not answer", _WHEN_BACK),
    ("certificate", "its certificate was not accepted", _CHECK_URL),
    ("ssl", "TLS could not be set up", _CHECK_URL),
)
_GRANT = "Give the role a schema in which it may create and change tables."
_POOLER = "a pooler such as PgBouncer in transaction mode shares its connections"
_NO_POOLER = "Connect directly, or set the pooler to session mode."
# A statement prepared on one server connection is, on the next, already there, missing, or another
# client's, which takes other values.
_SIGNS_OF_A_POOLER = (
    errors.DuplicatePreparedStatement,
    errors.InvalidSqlStatementName,
    errors.ProtocolViolation,
)
_STATEMENT_FAILURES = (
    (errors.LockNotAvailable, "another writer keeps it locked", "Send the call again."),
    (errors.DeadlockDetected, "another writer keeps it locked", "Send the call again."),
    (errors.DiskFull, "its disk is full", "Free some space, then send the call again."),
    (errors.InsufficientPrivilege, "permission denied", _GRANT),
    (errors.InvalidSchemaName, "the role has no schema", _GRANT),
    (errors.ReadOnlySqlTransaction, "it is read-only", f"Point {URL_VARIABLE} at the primary."),
    (errors.UndefinedTable, "its tables are gone", "Send the call again once they are restored."),
)


class Unanswered(psycopg.OperationalError):
    """The database took a statement and did not answer in time."""


def cannot_connect(error: psycopg.Error) -> StoreError:
    said = str(error).lower()
    for wording, cause, advice in _CONNECTION_FAILURES:
        if wording in said:
            return unchanged(cause, advice)
    return unchanged("no connection", f"Check that it is running, and check {URL_VARIABLE}.")


class Diagnosis:
    """Explains the failed statements of all the connections to one database."""

    def __init__(self) -> None:
        self._has_seen_pooler = False

    def failed(self, error: psycopg.Error, *, connected: bool) -> StoreError:
        if isinstance(error, Unanswered):
            return unanswered()
        if not connected:
            return unchanged("the connection was lost", _WHEN_BACK)
        for kind, cause, advice in _STATEMENT_FAILURES:
            if isinstance(error, kind):
                return unchanged(cause, advice)
        # Running another client's statement can fail in any way, so the pooler is remembered.
        self._has_seen_pooler |= isinstance(error, _SIGNS_OF_A_POOLER)
        if self._has_seen_pooler:
            return unchanged(_POOLER, _NO_POOLER)
        return unchanged(type(error).__name__, "See the database's log, then send the call again.")


def unanswered() -> StoreError:
    return unchanged("it does not answer", _WHEN_BACK)


def unchanged(cause: str, advice: str) -> StoreError:
    return StoreError(f"Cannot use the PostgreSQL database ({cause}), so nothing changed. {advice}")


def uncertain(key: SessionKey) -> StoreError:
    return StoreError(
        "The PostgreSQL database was lost during the commit, so this call may or may not have "
        f"been stored. When it is back, read session {key.id!r} before you send the call again."
    )


def bad_url() -> StoreError:
    return StoreError(
        f"{URL_VARIABLE} must have the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE. "
        "In the password, write @ as %40, / as %2F, % as %25 and a space as %20."
    )
