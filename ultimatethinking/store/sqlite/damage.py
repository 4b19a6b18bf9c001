"""Tells damage to the database from its other failures.

SQLite has no checksums. It notices a page whose structure is broken, but hands over spoiled
content as it finds it, so damage can also show as a value that makes no sense.
"""

import sqlite3

# These have no code of their own. The last two come from a spoiled schema.
_MESSAGES = ("invalid fts5 file format", "Could not decode to", "no such column", "no such table")


class Damage(sqlite3.DatabaseError):
    """Damage that SQLite did not notice. Raise it inside a transaction, to have it dealt with."""


def error_code(error: BaseException) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def is_damage(error: BaseException) -> bool:
    return (
        isinstance(error, Damage)
        or error_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        or (isinstance(error, sqlite3.Error) and str(error).startswith(_MESSAGES))
    )
