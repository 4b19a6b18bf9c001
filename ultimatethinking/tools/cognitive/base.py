"""What the cognitive tools have in common."""

from collections.abc import Sequence

from pydantic import Field

from ultimatethinking.config import MAX_INTEGER
from ultimatethinking.ledger.conclusions import default_target
from ultimatethinking.ledger.drafts import NewThought
from ultimatethinking.ledger.model import Json, Node
from ultimatethinking.ledger.state import Ledger
from ultimatethinking.plugin import InputT, Refusal
from ultimatethinking.prose.text import listed, shorten
from ultimatethinking.tools.arguments.types import Arguments, Id
from ultimatethinking.tools.base import BuiltinTool, Intent

NO_THOUGHT = "This session has no thought yet."
_NUMBERING = ("thoughtNumber", "totalThoughts", "nextThoughtNeeded")


class CognitiveTool(BuiltinTool[InputT]):
    toolset = "cognitive"
    read_only = False
    intent = Intent.CONTINUE


class TargetInput(Arguments):
    target: Id | None = Field(None, description="Default: latest conclusion, else hypothesis")


def find_target(ledger: Ledger, name: str | None) -> Node | None:
    return find_nodes(ledger, "target", [name])[0] if name else default_target(ledger)


def find_nodes(ledger: Ledger, field: str, names: Sequence[str]) -> list[Node]:
    """The thoughts and records that an argument names, each once."""
    found = {name: ledger.nodes.get(ledger.resolve(name) or "") for name in names}
    if missing := [repr(shorten(name, 30)) for name, node in found.items() if not node]:
        last = ledger.last_thought
        fix = f"pass an id such as {last.id}" if last else "send a thought first"
        raise Refusal(f"{field} {listed(missing)} is no thought or record of this session: {fix}.")
    return list(dict.fromkeys(filter(None, found.values())))


def conclusion_drafts(ledger: Ledger, text: str, fields: Json) -> list[NewThought]:
    """What makes this conclusion the chain's last thought: nothing, if a retry finds it there."""
    last = ledger.last_thought
    content = {"thought": text, "category": "conclusion", **fields}
    if references := fields.get("references"):
        content["references"] = list(dict.fromkeys(ledger.resolve(i) or i for i in references))
    if last and content == {k: v for k, v in last.fields.items() if k not in _NUMBERING}:
        return []
    number = min(last.number + 1, MAX_INTEGER) if last else 1
    numbering = {
        "thoughtNumber": number,
        "totalThoughts": max(number, last.fields["totalThoughts"] if last else 1),
        # Only the caller knows when the work is done, so the chain stays as open as it was.
        "nextThoughtNeeded": bool(last and not last.ends_chain),
    }
    return [NewThought(content | numbering)]
