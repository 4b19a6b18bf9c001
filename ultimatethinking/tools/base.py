"""What built-in tools declare beyond the public interface."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar, NamedTuple

from ultimatethinking.ledger.model import Json
from ultimatethinking.plugin import InputT, Tool
from ultimatethinking.tools.arguments.reader import Reader


class Intent(Enum):
    """What a call does when it names no session and there is no current one."""

    READ = auto()  # shows the checkout's latest
    WRITE = auto()  # starts one
    CONTINUE = auto()  # resumes the latest, unless another process holds it; else starts one
    ONLY_CURRENT = auto()  # has nothing to act on
    WORKSPACE = auto()  # is about no one session, whatever is named or current
    # These two apply even when there is a current session, and change it.
    CREATE = auto()
    RESUME = auto()


class Route(NamedTuple):
    intent: Intent
    session_id: str | None = None  # in place of the call's `sessionId`
    fallback_id: str | None = None  # when nothing names one, in place of the current session
    follows: int | None = None  # CONTINUE only a session whose last thought has this number
    starts: bool = False  # may start a session on a server that has no current one
    session_is_optional: bool = False  # on such a server, it may run with no session
    missing_is_empty: bool = False  # reading an unknown session is no error


@dataclass(frozen=True, slots=True)
class Prompt:
    """An MCP prompt. Its arguments are all optional, and `render` gets those that were given."""

    name: str
    description: str
    arguments: Mapping[str, str]  # the description of each, by name
    render: Callable[[Mapping[str, str]], str]


class BuiltinTool(Tool[InputT]):
    intent: ClassVar[Intent | None] = None  # by default READ or WRITE, from `read_only`
    uses_session: ClassVar[bool] = True
    destructive: ClassVar[bool] = False
    always_load: ClassVar[bool] = False
    pages: ClassVar[bool] = False  # it keeps to the reply budget itself, and is never cut
    # It stands in for another server's tool: no `sessionId`, and no key is added or dropped.
    stand_in: ClassVar[bool] = False
    reader: ClassVar[type[Reader]] = Reader
    output_schema: ClassVar[Json | None] = None  # with one, the reply is also sent structured

    def route(self, args: InputT) -> Route:
        return Route(self.intent or (Intent.READ if self.read_only else Intent.WRITE))

    def prompts(self) -> Iterable[Prompt]:
        """The prompts that the server offers while this tool is enabled."""
        return ()


class _Adapted(BuiltinTool[Any]):
    """An outside tool, with the defaults for all that it cannot declare."""

    def __init__(self, tool: Tool[Any]) -> None:
        self._tool = tool
        vars(self).update({name: getattr(tool, name) for name in _DECLARED})

    def run(self, view: Any, args: Any) -> Any:
        return self._tool.run(view, args)


_DECLARED = ("name", "description", "toolset", "read_only", "Input")


def adapt(tool: Tool[Any]) -> BuiltinTool[Any]:
    return tool if isinstance(tool, BuiltinTool) else _Adapted(tool)
