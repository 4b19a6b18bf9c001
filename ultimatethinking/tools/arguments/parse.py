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
    from difflib import get_close_matches

    name = spelling(path.rpartition(".")[2])
    nearest = get_close_matches(name, list(parent.spellings), n=1, cutoff=0.4)
    return {"name": path} | ({"nearest": parent.spellings[nearest[0]]} if nearest else {})


def _model_faults(error: ValidationError) -> list[str]:
    """What only the model's own constraints and validators can see."""
    return [
        f"{'.'.join(map(str, fault['loc'])) or 'arguments'}: "
        + fault["msg"].removeprefix("Value error, ").rstrip(".")
        for fault in error.errors()
    ]
