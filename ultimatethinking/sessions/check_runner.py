"""Runs checks so that none of them, however broken, can lose a thought.

A failure of the store is not the check's. It ends the call, which the dispatcher refuses or redoes.
"""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from operator import methodcaller
from typing import TypeVar

from ultimatethinking.checks.outdated_run import OutdatedRun
from ultimatethinking.checks.stale_premise import StalePremise
from ultimatethinking.errors import StoreError, where
from ultimatethinking.ledger.events import ThoughtChecked
from ultimatethinking.ledger.kinds import Kind
from ultimatethinking.ledger.model import Json, Node
from ultimatethinking.ledger.view import ledger_of
from ultimatethinking.plugin import Check, Finding, Thought, View
from ultimatethinking.plugin.builtin import MOST_LOGGED, NEEDED_FIELDS, Redacting, Watching
from ultimatethinking.plugin.renewing import Renewing
from ultimatethinking.prose.text import shorten, well_formed

logger = logging.getLogger(__name__)

C = TypeVar("C", bound=Check)

_BUILT_IN = "ultimatethinking.checks."
_MESSAGE_LENGTH = 500
_MOST_ABOUT = 20


class CheckRunner:
    def __init__(self, checks: Sequence[Check]) -> None:
        self.most_logged = MOST_LOGGED  # for one thought
        self._checks = checks
        self._needed = frozenset().union(*NEEDED_FIELDS.values())
        self._by_fields: dict[frozenset[str], tuple[list[Check], list[Watching]]] = {}
        self._watching = [check for check in checks if isinstance(check, Watching)]
        self._renewing = [check for check in checks if isinstance(check, Renewing)]
        self._redacting = [check for check in checks if isinstance(check, Redacting)]

    def redact(self, text: str) -> tuple[str, list[str]]:
        kinds: list[str] = []
        for check in self._redacting:
            text, found = check.redact(text)
            kinds += found
        return text, kinds

    def on_arrival(self, view: View, node: Node) -> ThoughtChecked | None:
        """The event that logs what the checks find on a new thought, if anything."""
        thought = Thought(node)
        most = self.most_logged
        checks, watching = self._for_fields(self._needed.intersection(node.fields))
        found = _collect(checks, most, methodcaller("run", view, thought))
        memos = {}
        for check in watching:
            try:
                if (note := check.note(view, thought)) is not None:
                    memos[check.code] = note
            except Exception as error:
                _skip(check, error)
        return _event(view, node, found, memos, most)

    def again(self, view: View, node: Node) -> ThoughtChecked | None:
        """The event that logs what has changed outside the ledger since the thought arrived."""
        found = _collect(
            [check for check in self._watching if check.code in node.memos],
            self.most_logged,
            lambda check: check.recheck(view, Thought(node), node.memos[check.code]),
        )
        return _event(view, node, found, {}, self.most_logged)

    def renewals(self, view: View, arrived: Node | None) -> Iterator[ThoughtChecked]:
        """The events that bring notes up to date. Apply each before asking for the next."""
        for check in self._renewing:
            try:
                for node, note in check.renew(view, arrived):
                    yield ThoughtChecked(node.id, memos={check.code: note})
            except Exception as error:
                _skip(check, error)

    def on_receipts(self, view: View, node: Node) -> ThoughtChecked | None:
        """The event that logs which of the thought's runs have become outdated."""
        checks = [check for check in self._checks if isinstance(check, OutdatedRun)]
        found = _collect(checks, self.most_logged, lambda check: check.run(view, Thought(node)))
        return _event(view, node, found, {}, self.most_logged)

    def on_premises(self, view: View, node: Node) -> ThoughtChecked | None:
        """The event that logs which of the thought's premises fell before they left the window."""
        checks = [check for check in self._checks if isinstance(check, StalePremise)]
        found = _collect(checks, self.most_logged, lambda c: c.beyond_the_window(view, node))
        return _event(view, node, found, {}, self.most_logged)

    def _for_fields(self, fields: frozenset[str]) -> tuple[list[Check], list[Watching]]:
        """The checks that apply to a thought with these fields, and those of them that watch."""
        if fields not in self._by_fields:
            checks = [
                check
                for check in self._checks
                if not (needed := NEEDED_FIELDS.get(type(check))) or needed & fields
            ]
            self._by_fields[fields] = checks, [c for c in checks if isinstance(c, Watching)]
        return self._by_fields[fields]


def _collect(checks: Iterable[C], most: int, run: Callable[[C], Iterable[Finding]]) -> list[Json]:
    found = []
    for check in checks:
        try:
            for finding in islice(run(check) or (), most):
                about = [well_formed(str(name)) for name in finding.about[:_MOST_ABOUT]]
                message = well_formed(shorten(finding.message, _MESSAGE_LENGTH))
                found.append(
                    {"code": check.code, "level": check.level, "about": about, "message": message}
                )
        except (Exception, SystemExit) as error:
            _skip(check, error)
    return found


def _skip(check: Check, error: BaseException) -> None:
    # Only built-in checks can reach the store, so such an error from a plug-in is its own.
    if isinstance(error, StoreError) and type(check).__module__.startswith(_BUILT_IN):
        raise error
    logger.error("The check %s failed and was skipped: %s", check.code, where(error))


def _event(
    view: View, node: Node, found: list[Json], memos: Json, most: int
) -> ThoughtChecked | None:
    if not found and not memos:
        return None
    reported = {(finding.code, finding.message) for finding in node.findings}
    distinct = {(finding["code"], finding["message"]): finding for finding in found}
    fresh = [finding for key, finding in distinct.items() if key not in reported]
    next_id = ledger_of(view).next_id
    findings = [
        {"id": next_id(Kind.FINDING, position), **finding, "about": finding["about"] or [node.id]}
        for position, finding in enumerate(_most_important(fresh, most))
    ]
    return ThoughtChecked(node.id, findings or None, memos or None) if findings or memos else None


def _most_important(findings: list[Json], most: int) -> list[Json]:
    """Errors first. Each code keeps its first finding, so that one cannot crowd out the rest."""
    firsts = {finding["code"]: finding for finding in reversed(findings)}
    ranked = sorted(findings, key=lambda finding: firsts[finding["code"]] is not finding)
    kept = ranked[: max(most, len(firsts))]
    return sorted(kept, key=lambda finding: finding["level"] != "error")
