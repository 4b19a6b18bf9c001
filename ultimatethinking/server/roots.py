"""Asks the client which project it is in, for a server that was started in `/` or at home.

The client's answer is its "roots". It is asked when it first calls a tool. Before the protocol of
2026-07-28 that is a request of our own. From then on it is a result that asks for input, after
which the client sends its call again with the answer.
"""

import os
import re
from collections.abc import Callable
from urllib.parse import unquote, urlsplit

import mcp_types as types

from ultimatethinking.ledger.model import Json
from ultimatethinking.project.checkout import find_checkout
from ultimatethinking.server.messages import Message
from ultimatethinking.server.wire import Wire

WAIT_SECONDS = 2.0
_CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
# Calls sent in parallel are each asked. A client that never answers must not be asked for ever.
_MOST_ASKED = 4


class Roots:
    def __init__(self, move_to: Callable[[str], None]) -> None:
        self._move_to = move_to
        self._folder: str | None = None
        self._offered_in_handshake = self._answered = False
        self._asked = 0

    def intercept(self, message: Message, wire: Wire) -> Json | None:
        """Sees each message first. Returns a response if the call must wait for the answer."""
        params = message.params or {}
        if message.method == "initialize":
            self._offered_in_handshake = _offers_roots(params.get("capabilities"))
        elif message.method == "notifications/roots/list_changed":
            self._answered = False
        elif message.method == "tools/call" and isinstance(message, types.JSONRPCRequest):
            if "inputResponses" in params and self._asked:
                self._take(_part(params.pop("inputResponses"), "roots"))
            elif self._answered:
                return None
            elif self._offered_in_handshake:
                self._take(wire.ask("roots/list", WAIT_SECONDS))
            elif _offers_roots(_part(params.get("_meta"), _CAPABILITIES)):
                return self._ask_for_input(message)
        return None

    def _ask_for_input(self, call: types.JSONRPCRequest) -> Json | None:
        self._asked += 1
        if self._asked > _MOST_ASKED:
            return None
        wanted = {"roots": {"method": "roots/list"}}
        result = {"resultType": "input_required", "inputRequests": wanted}
        return {"jsonrpc": "2.0", "id": call.id, "result": result}

    def _take(self, answer: object) -> None:
        """Move to the first root that is a project, unless the present one is still listed."""
        self._answered = True
        roots = _part(answer, "roots")
        uris = [_part(root, "uri") for root in roots] if isinstance(roots, list) else []
        folders = [folder for uri in uris if (folder := _project_folder(uri))]
        if folders and self._folder not in folders:
            self._folder = folders[0]
            self._move_to(self._folder)


def _offers_roots(capabilities: object) -> bool:
    return isinstance(_part(capabilities, "roots"), dict)


def _part(value: object, key: str) -> object:
    return value.get(key) if isinstance(value, dict) else None


def _project_folder(uri: object) -> str | None:
    try:
        parts = urlsplit(uri if isinstance(uri, str) else "")
    except ValueError:
        return None
    path = unquote(parts.path, errors="surrogateescape")
    is_here = parts.netloc in ("", "localhost") and not re.match(r"[/\\]{2}", path)
    if parts.scheme != "file" or not is_here:
        return None
    checkout = find_checkout(path.removeprefix("/") if os.name == "nt" else path)
    return str(checkout.start) if checkout else None
