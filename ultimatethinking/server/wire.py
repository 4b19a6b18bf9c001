"""JSON-RPC on the pipes: one sound message at a time, and replies in the form that it came in."""

import itertools
import time
from collections import deque
from contextlib import suppress

import orjson

from ultimatethinking.ledger.model import Json
from ultimatethinking.server import framing, messages
from ultimatethinking.server.pipes import Pipes


class Wire:
    """It answers malformed messages itself. Respond to each request before reading the next."""

    def __init__(self, pipes: Pipes) -> None:
        self._pipes = pipes
        self.version: str | None = None  # of the protocol, once client and server have agreed
        self._with_header = False
        self._unread: deque[object] = deque()  # the rest of a batch
        self._batch_responses: list[Json] | None = None  # None outside a batch
        self._put_by: deque[framing.Frame] = deque()  # what came while a response was awaited
        self._request_numbers = itertools.count(1)

    def read(self) -> messages.Message | None:
        """None once input has ended."""
        while True:
            try:
                if not self._unread and not self._read_frame():
                    return None
                if message := messages.as_message(self._unread.popleft()):
                    return message
            except messages.Malformed as malformed:
                self.respond(messages.in_version(malformed.reply, self.version))

    def ask(self, method: str, seconds: float) -> object:
        """The result of a request to the client. None if it fails, or does not come in time."""
        request_id = f"server-{next(self._request_numbers)}"
        self.write({"jsonrpc": "2.0", "id": request_id, "method": method})
        deadline = time.monotonic() + seconds
        while frame := self._pipes.read(deadline):
            with suppress(messages.Malformed):  # It is answered when its turn comes.
                value = messages.load_frame(frame)
                is_response = isinstance(value, dict) and "method" not in value
                if is_response and value.get("id") == request_id:
                    return value.get("result")
            self._put_by.append(frame)
        return None

    def respond(self, response: Json) -> None:
        if self._batch_responses is None:
            self.write(response)
        else:
            self._batch_responses.append(response)

    def write(self, value: Json | list[Json]) -> None:
        self._pipes.write(framing.encode(orjson.dumps(value), with_header=self._with_header))

    def _read_frame(self) -> bool:
        if self._batch_responses:  # A batch of notifications alone gets no reply.
            self.write(self._batch_responses)
        self._batch_responses = None
        if not (frame := self._put_by.popleft() if self._put_by else self._pipes.read()):
            return False
        self._with_header = frame.has_header
        value = messages.load_frame(frame)
        if messages.is_batch(value, self.version):
            self._batch_responses = []
            self._unread.extend(value)
        else:
            self._unread.append(value)
        return True
