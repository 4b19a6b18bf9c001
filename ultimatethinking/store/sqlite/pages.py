"""Reads rows straight from a database's pages, for when SQLite cannot find its way to them.

One bad page in the schema, or near the top of a table, cuts off all the sound pages below it.
The layout is that of https://www.sqlite.org/fileformat.html.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

_PAGE_BYTES = 4096  # SQLite's default, which we never change. The header may be what is damaged.
_TABLE_LEAF = b"\x0d"
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}  # by a value's "serial type"
_CONSTANTS = {0: None, 8: 0, 9: 1}
_FIRST_BLOB_TYPE = 12
_JOURNAL_HEADER_BYTES, _FRAME_HEADER_BYTES = 32, 24

Pages = dict[int, bytes]  # by their numbers, which start at 1


def rows_on_pages(path: Path) -> Iterator[tuple[int, tuple[Any, ...]]]:
    """Each readable row of any table, with its rowid. An INTEGER PRIMARY KEY reads as None.

    The file must not be open in this process: closing it here would drop SQLite's locks.
    """
    pages: Pages = {}
    with path.open("rb") as file:
        while page := file.read(_PAGE_BYTES):
            pages[len(pages) + 1] = page
    with suppress(FileNotFoundError):
        pages |= _committed_pages(Path(f"{path}-wal").read_bytes())
    for page in pages.values():
        if page.startswith(_TABLE_LEAF):
            cells = min(int.from_bytes(page[3:5]), _PAGE_BYTES // 2)
            for pointer in range(8, 8 + 2 * cells, 2):
                with suppress(LookupError, ValueError):
                    rowid, record = _cell(pages, page, int.from_bytes(page[pointer : pointer + 2]))
                    yield rowid, _values(record)


def _committed_pages(journal: bytes) -> Pages:
    """The pages of a write-ahead log, which are newer than those of its database."""
    committed: Pages = {}
    pending: Pages = {}
    frame_bytes = _FRAME_HEADER_BYTES + _PAGE_BYTES
    for start in range(_JOURNAL_HEADER_BYTES, len(journal) - frame_bytes + 1, frame_bytes):
        number, is_commit, salt = struct.unpack_from(">II8s", journal, start)
        if salt != journal[16:24]:  # The rest is left over from an earlier use of the file.
            break
        pending[number] = journal[start + _FRAME_HEADER_BYTES : start + frame_bytes]
        if is_commit:
            committed |= pending
            pending = {}
    return committed


def _cell(pages: Pages, page: bytes, start: int) -> tuple[int, bytes]:
    """A rowid and its record. What does not fit on the page is on a chain of further pages."""
    size, start = _varint(page, start)
    rowid, start = _varint(page, start)
    most, least = _PAGE_BYTES - 35, (_PAGE_BYTES - 12) * 32 // 255 - 23
    local = size if size <= most else least + (size - least) % (_PAGE_BYTES - 4)
    local = local if local <= most else least
    record = bytearray(page[start : start + local])
    link, seen = page[start + local : start + local + 4], set()
    while len(record) < size:
        if link in seen:
            raise ValueError("the chain of pages is a loop")
        seen.add(link)
        further = pages[int.from_bytes(link)]
        link = further[:4]
        record += further[4:]
    return rowid, bytes(record[:size])


def _values(record: bytes) -> tuple[Any, ...]:
    """Raises KeyError for a floating-point value, which none of our tables has."""
    header_bytes, position = _varint(record, 0)
    values: list[Any] = []
    end = header_bytes
    while position < header_bytes:
        kind, position = _varint(record, position)
        if kind in _CONSTANTS:
            values.append(_CONSTANTS[kind])
        elif kind < _FIRST_BLOB_TYPE:
            start, end = end, end + _INTEGER_BYTES[kind]
            values.append(int.from_bytes(record[start:end], signed=True))
        else:
            start, end = end, end + (kind - _FIRST_BLOB_TYPE) // 2
            values.append(record[start:end].decode() if kind % 2 else record[start:end])
    if end != len(record):
        raise ValueError("the values do not fill the record")
    return tuple(values)


def _varint(data: bytes, start: int) -> tuple[int, int]:
    """The number, and where it ends."""
    number = 0
    for position in range(start, start + 8):
        number = number << 7 | data[position] & 0x7F
        if data[position] < 0x80:
            return number, position + 1
    return number << 8 | data[start + 8], start + 9
