"""Decodes a JSON-RPC message or batch, or says why it cannot be."""

import json
import re
from typing import Any

import mcp_types as types
import orjson
from mcp_types.version import is_version_at_least
from pydantic import ValidationError

from ultimatethinking.config import MAX_MESSAGE_BYTES, MAX_NESTING
from ultimatethinking.errors import SHORT_OF_MEMORY
from ultimatethinking.ledger.model import Json
from ultimatethinking.prose.text import well_formed
from ultimatethinking.server.framing import Frame
from ultimatethinking.store.json_bytes import has_room_for
from ultimatethinking.tools.arguments.reader import nests_deeper_than

_ID = rb'"id"\s*:\s*(-?[0-9]{1,18}|"[^"\\]{0,200}")'
# Only where it cannot belong to something nested: before any inner object, or last of all.
_LEADING_ID = re.compile(rb"\s*\{[^{\[]{0,500}?" + _ID)
_TRAILING_ID = re.compile(_ID + rb'\s*(?:,\s*"\w+"\s*:\s*"[^"]*"\s*)*\}\s*$')
_TOO_DEEP = f"The message nests deeper than the limit of {MAX_NESTING} levels: flatten it."
# Far enough past the limit that arguments just over it get the tool's own refusal.
_DEEPEST_DECODED = 2 * MAX_NESTING
BATCH_VERSION = "2025-03-26"  # the only version of the protocol that has batches
_LARGEST_BATCH = 1000

Message = types.JSONRPCRequest | types.JSONRPCNotification


class Malformed(Exception):
    def __init__(self, code: int, message: str, request_id: object) -> None:
        known = type(request_id) is str or (type(request_id) is int and abs(request_id) < 2**63)
        error = {"code": code, "message": message}
        self.reply: Json = {"jsonrpc": "2.0", "id": request_id if known else None, "error": error}


def in_version(response: Json, version: str | None) -> Json:
    """An error that answers no known request has a null id, or in later versions none."""
    if response.get("id") is None and is_version_at_least(version or "", "2025-11-25"):
        return {key: value for key, value in response.items() if key != "id"}
    return response


def is_batch(value: object, version: str | None) -> bool:
    """Raises Malformed for a batch that is empty, too long, or has the handshake."""
    if not isinstance(value, list) or version != BATCH_VERSION:
        return False
    if not 0 < len(value) <= _LARGEST_BATCH:
        problem = f"A batch must have from 1 to {_LARGEST_BATCH:,} messages."
        raise Malformed(types.INVALID_REQUEST, problem, None)
    if any(isinstance(part, dict) and part.get("method") == "initialize" for part in value):
        raise Malformed(types.INVALID_REQUEST, "Send initialize alone, not in a batch.", None)
    return True


def load_frame(frame: Frame) -> Any:
    if frame.oversized:
        limit = MAX_MESSAGE_BYTES // 2**20
        problem = f"The message is over the limit of {limit} MiB: send less."
        raise Malformed(types.INVALID_REQUEST, problem, _guess_id(frame.body))
    return load(frame.body)


def as_message(message: object) -> Message | None:
    """None for a response, which here can only be one that `Wire.ask` no longer waits for."""
    if not isinstance(message, dict):
        raise Malformed(types.INVALID_REQUEST, "A message must be one JSON object.", None)
    if "method" not in message and ("result" in message or "error" in message):
        return None
    try:
        if "id" in message:
            return types.JSONRPCRequest.model_validate(message)
        return types.JSONRPCNotification.model_validate(message)
    except ValidationError as error:
        field = error.errors()[0]["loc"][0]
        problem = f"Not a JSON-RPC 2.0 request: {field} is missing or of the wrong type."
        raise Malformed(types.INVALID_REQUEST, problem, message.get("id")) from None


def load(body: bytes) -> Any:
    """JSON in which an invalid byte or a lone surrogate has become U+FFFD."""
    try:
        message, mend = _decode(body)
    except MemoryError:
        raise Malformed(types.INTERNAL_ERROR, SHORT_OF_MEMORY, _guess_id(body)) from None
    except RecursionError:
        raise Malformed(types.INVALID_REQUEST, _TOO_DEEP, _guess_id(body)) from None
    except ValueError as error:
        problem = f"The message is not valid JSON: {error}."
        raise Malformed(types.PARSE_ERROR, problem, _guess_id(body)) from None
    could_be_deep = body.count(b"[") + body.count(b"{") > _DEEPEST_DECODED
    if could_be_deep and nests_deeper_than(message, _DEEPEST_DECODED):
        raise Malformed(types.INVALID_REQUEST, _TOO_DEEP, _guess_id(body))
    return _mended(message) if mend else message


def _decode(body: bytes) -> tuple[Any, bool]:
    """The value, and whether the lenient parser read it, so that it needs mending."""
    if has_room_for(len(body)):
        try:
            return orjson.loads(body), False
        except orjson.JSONDecodeError:
            pass
    return json.loads(body.decode("utf-8-sig", "replace")), True


def _mended(value: Any) -> Any:
    if isinstance(value, dict):
        return {well_formed(key): _mended(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [_mended(entry) for entry in value]
    if type(value) is int and abs(value) >= 2**63:  # as orjson reads it, and could write it
        return float(max(-(10**300), min(value, 10**300)))
    return well_formed(value) if isinstance(value, str) else value


def _guess_id(body: bytes) -> object:
    """So that the client is not left waiting for an answer to a request that we cannot read."""
    found = _LEADING_ID.match(body[:1024]) or _TRAILING_ID.search(body[-1024:])
    if not found:
        return None
    text = found[1].decode(errors="replace")
    return text[1:-1] if text[0] == '"' else int(text)
