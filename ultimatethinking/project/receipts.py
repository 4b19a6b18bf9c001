"""What a session keeps of a run that a thought cites. It is part of the stored format."""

from typing import NotRequired

from typing_extensions import TypedDict

from ultimatethinking.prose.text import shorten

MOST_CHANGED_FILES = 20
_MOST_NAMED = 5


class Rerun(TypedDict):
    """The command's latest run, where that is not the one that was cited."""

    at: str
    exit: NotRequired[int]
    failed: NotRequired[bool]  # set if it failed, and the cited run had not


class Receipt(TypedDict):
    evidence: int  # the position of the entry in the thought's evidence, from 0
    command: str
    at: str
    exit: NotRequired[int]
    commit: NotRequired[str]
    lines: NotRequired[list[str]]  # those of the output that the entry quotes
    rerun: NotRequired[Rerun]
    # Whether the command's latest run saw the files as they were when we last looked, and if not,
    # which differ. Both are absent where that is unknown, as outside git.
    finalCode: NotRequired[bool]
    changed: NotRequired[list[str]]
    edit: NotRequired[str]  # a short fingerprint of the changed code, to tell one edit from another


def has_failed_since(receipt: Receipt) -> bool:
    return "rerun" in receipt and receipt["rerun"].get("failed", False)


def changed_names(receipt: Receipt) -> str:
    """`a.py, b.py`, or the first few of them. A receipt may not list all, so none are counted."""
    changed = receipt.get("changed", [])
    names = ", ".join(shorten(path[-50:], 50) for path in changed[:_MOST_NAMED])
    return names + (" and more" if len(changed) > _MOST_NAMED else "")


def is_outdated(receipt: Receipt) -> bool:
    return receipt.get("finalCode") is False or has_failed_since(receipt)


def without_run(receipt: Receipt) -> Receipt:
    """A run that has expired or was erased can no longer be compared with the files."""
    kept = receipt.copy()
    if kept.get("finalCode"):
        del kept["finalCode"]
    return kept
