"""From a call's raw arguments to a tool's input model, or to one refusal with every fault."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from ultimatethinking.config import MAX_NESTING, MAX_SESSION_ID_LENGTH
from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.model import Json
from ultimatethinking.tools.arguments.reader import Reader, Redactor, nests_deeper_than
from ultimatethinking.tools.arguments.shape import Shape, object_shape, shape_of, spelling
from ultimatethinking.tools.arguments.types import Arguments

_MOST_IGNORED = 5
_MOST_FAULTS = 30
_NEAR = 0.8  # difflib's ratio: about one wrong letter in five
_SHORTEST_PART = 5  # A shorter name turns up inside unrelated ones.
_LEAST_SHARE = 2 / 3  # of the longer name, so that `arguments` is not near `counterArguments`


class Parsed(NamedTuple):
    args: BaseModel
    session_id: str | None
    ignored: list[Json]


@cache
def call_shape(model: type[BaseModel], takes_session: bool) -> Shape:
    """The model's shape, with `sessionId` added unless the model describes it itself."""
    properties = dict(shape_of(model).properties)
    if takes_session:
        properties.setdefault("sessionId", Shape("string"))
    return object_shape(properties)


def parse(
    model: type[BaseModel],
    raw: object,
    *,
    takes_session: bool,
    redact: Redactor,
    reader_type: type[Reader] = Reader,
) -> Parsed:
    if raw is None:
        raw = {}
    if not isinstance(raw, Mapping):
        raise Refusal("arguments must be an object of names and values.")
    if nests_deeper_than(raw, MAX_NESTING):
        raise Refusal(
            f"arguments nest deeper than the limit of {MAX_NESTING} levels: flatten them."
        )
    reader = reader_type(redact)
    values = reader.read_object(call_shape(model, takes_session), raw)
    faults = reader.faults
    session_id = values.pop("sessionId", None) if takes_session else None
    if session_id and len(session_id) > MAX_SESSION_ID_LENGTH:
        faults.append(f"sessionId must be at most {MAX_SESSION_ID_LENGTH} characters")
    if issubclass(model, Arguments):
        faults += model.conflicts(values)
    ignored = [_ignored(path, shape) for path, shape in reader.unknown[:_MOST_IGNORED]]
    if not faults:
        try:
            return Parsed(model.model_validate(values), session_id, ignored)
        except ValidationError as error:
            faults = _model_faults(error)
    message = "; ".join(faults[:_MOST_FAULTS]) + "."
    if misspelt := [f"{e['name']} (for {e['nearest']}?)" for e in ignored if "nearest" in e]:
        message += f" Not known: {', '.join(misspelt)}."
    raise Refusal(message)


def _ignored(path: str, parent: Shape) -> Json:
    nearest = _nearest(spelling(path.rpartition(".")[2]), list(parent.spellings))
    return {"name": path} | ({"nearest": parent.spellings[nearest]} if nearest else {})


def _nearest(name: str, known: list[str]) -> str | None:
    """The known name that this one misspells, or the only one that it extends or shortens."""
    from difflib import get_close_matches

    if misspelt := get_close_matches(name, known, n=1, cutoff=_NEAR):
        return misspelt[0]
    overlapping = [
        other
        for other in known
        if min(len(name), len(other)) >= _SHORTEST_PART and (name in other or other in name)
    ]
    if len(overlapping) != 1:
        return None
    shorter, longer = sorted(map(len, (name, overlapping[0])))
    return overlapping[0] if shorter / longer >= _LEAST_SHARE else None


def _model_faults(error: ValidationError) -> list[str]:
    """What only the model's own constraints and validators can see."""
    return [
        f"{'.'.join(map(str, fault['loc'])) or 'arguments'}: "
        + fault["msg"].removeprefix("Value error, ").rstrip(".")
        for fault in error.errors()
    ]
