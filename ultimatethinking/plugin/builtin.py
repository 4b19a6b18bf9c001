"""What built-in tools and checks may use beyond the public interface. None of it is public.

They read through three functions, and change a session only by returning drafts:

- `ledger_of(view)` and `node_of(thought)`, in `ledger.view`, give the session's whole ledger.
- `call_of(view)` gives the rest: the settings, the user's files and the other stored sessions.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ultimatethinking.config import Settings
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.plugin import Check, Finding, Thought, View
from ultimatethinking.plugin.paged import Pager
from ultimatethinking.project.files import ProjectFiles
from ultimatethinking.recall.project import Recall
from ultimatethinking.store.stored_sessions import StoredSessions

if TYPE_CHECKING:
    from ultimatethinking.project.runs.evidence import RunEvidence

MOST_LOGGED = 10  # findings, for one thought
NEEDED_FIELDS: dict[type[Check], frozenset[str]] = {}  # filled by `only_with`

C = TypeVar("C", bound=Check)


class CallInfo(NamedTuple):
    """What is known about one call besides its session's ledger."""

    settings: Settings
    session_id: str | None  # None when there is no session to read
    stored: StoredSessions
    # The user's files, with the allowance of one thought. None where they cannot be read.
    files: Callable[[], ProjectFiles | None]
    page: Pager | None = None  # None where checks run with no tool, as in `lint`
    session_workspace: str = ""  # where the session is stored, which may be another folder
    # The commands that were seen to run in the user's checkout. None where none can be read.
    runs: Callable[[], "RunEvidence | None"] = lambda: None
    recall: Recall | None = None  # the project's earlier work; None when a file is being linted
    stand_in: bool = False  # whether the tool stands in for another server's
    reply_budget: int = 0  # the bytes left for the tool's own part of the reply
    redacted: Sequence[tuple[str, str]] = ()  # the field and kind of each credential replaced
    # Whether other agents may be writing to the session too, and could each name their own instead.
    may_be_shared: bool = False
    sent: Mapping[str, Any] | None = None  # the arriving thought, before its links became ids

    @property
    def session(self) -> tuple[str, str | None]:
        return self.session_workspace, self.session_id

    def whole_session(self) -> Ledger | None:
        """The call's session as stored, with what has left the window. It replays the whole log."""
        is_kept = self.session_id and self.stored.persistent
        key = self.stored.find(self.session_id or "") if is_kept else None
        return self.stored.load_whole(key) if key else None


class CallView(View):
    """The view that every tool and check is given. A plug-in sees only what `View` declares."""

    __slots__ = ("_call",)

    def __init__(self, ledger: Ledger, call: CallInfo) -> None:
        super().__init__(ledger)
        self._call = call


def call_of(view: View) -> CallInfo:
    assert isinstance(view, CallView)
    return view._call


class Watching(Check):
    """A check on something outside the ledger, which can change after the thought arrives."""

    @abstractmethod
    def note(self, view: View, thought: Thought) -> object:
        """JSON to log with an arriving thought, for `recheck`. None if nothing is watched."""

    @abstractmethod
    def recheck(self, view: View, thought: Thought, note: object) -> Iterable[Finding]:
        """Compare with the note, at `verify_conclusion` and on resume."""


class Redacting(Check):
    """A check that replaces text in every argument of every tool, before anything keeps it."""

    @abstractmethod
    def redact(self, text: str) -> tuple[str, list[str]]:
        """The text to keep, and the kind of each thing replaced."""


def only_with(*fields: str) -> Callable[[type[C]], type[C]]:
    """Have a check skipped for a thought that has none of these fields, as most thoughts do."""

    def declare(check: type[C]) -> type[C]:
        NEEDED_FIELDS[check] = frozenset(fields)
        return check

    return declare
