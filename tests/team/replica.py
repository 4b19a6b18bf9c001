"""A real `serve --http` process on loopback, and a plain client for it."""

import http.client
import json
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests.harness import COMMAND, Agent
from ultimatethinking import Refusal

HANDSHAKE, MODERN = "2025-11-25", "2026-07-28"
_MODERN_META = {
    "io.modelcontextprotocol/protocolVersion": MODERN,
    "io.modelcontextprotocol/clientCapabilities": {},
}


class Replica:
    def __init__(self, *flags, database=None, tokens=None, env=None, cwd=None):
        variables = {"DATABASE_URL": database, "TOKENS": tokens}
        settings = {f"ULTIMATE_THINKING_{name}": text for name, text in variables.items() if text}
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "log")
        self._clients, self._port = [], None
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*COMMAND, "serve", "--http", "--port", "0", *map(str, flags)],
                env=os.environ | settings | (env or {}),
                cwd=cwd,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    @property
    def port(self):
        """Waits for the server to be up, so that several can be started together."""
        deadline = time.monotonic() + 120
        while not self._port:
            if found := re.search(r"serving http://\S+:(\d+)/mcp", self.log):
                self._port = int(found[1])
            assert self.process.poll() is None and time.monotonic() < deadline, self.log
            time.sleep(0.01)
        return self._port

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/mcp"

    def client(self, token=None, **options):
        self._clients.append(HttpClient(self.port, token, **options))
        return self._clients[-1]

    def agent(self, token=None, session=None):
        return Agent(self.client(token, path=f"/mcp?session={session}" if session else "/mcp"))

    def stop(self):
        """SIGTERM. Returns all that it printed. Windows has no such signal, and kills it."""
        self.process.terminate()
        assert self.process.wait(60) == (1 if os.name == "nt" else 0), self.log
        return self.log

    def close(self):
        self.process.kill()
        self.process.wait()
        for client in self._clients:
            client.connection.close()
        self._folder.cleanup()


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class HttpClient:
    """One kept-alive connection, which can also send what the SDK's client would not."""

    def __init__(self, port, token=None, *, path="/mcp", protocol=HANDSHAKE):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self._path, self._protocol = path, protocol
        self.headers = {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": protocol,
        } | ({"Authorization": f"Bearer {token}"} if token else {})

    def send(self, body=None, headers=None, method="POST", path=None):
        try:
            self.connection.request(
                method, path or self._path, body, self.headers | (headers or {})
            )
            return self.receive()
        except BaseException:
            self.connection.close()
            raise

    def receive(self):
        response = self.connection.getresponse()
        return Answer(response.status, response.headers, response.read())

    def health(self):
        return self.send(method="GET", path="/healthz").status

    def encode_call(self, tool, arguments=None):
        """The body and the headers."""
        params, headers = {"name": tool, "arguments": arguments}, {}
        if self._protocol == MODERN:
            params["_meta"] = _MODERN_META
            headers = {"Mcp-Method": "tools/call", "Mcp-Name": tool}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        return json.dumps(message).encode(), headers

    def start_call(self, tool, arguments=None):
        """Send it, and leave the answer for `receive`."""
        body, headers = self.encode_call(tool, arguments)
        self.connection.request("POST", self._path, body, self.headers | headers)

    def call(self, tool, arguments=None):
        return reply_of(self.send(*self.encode_call(tool, arguments)))


def reply_of(answer):
    assert answer.status == 200, answer
    result = answer.json["result"]
    if result.get("isError"):
        raise Refusal(result["content"][0]["text"])
    return json.loads(result["content"][0]["text"])


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
