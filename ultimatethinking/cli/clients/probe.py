"""Starts a server as a client would, and talks to it. It spares itself the SDK's slow import."""

import contextlib
import json
import queue
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from typing import Any, Self

from ultimatethinking.config import VERSION

Json = dict[str, Any]
PATIENCE_SECONDS = 30.0


class ProbeFailure(Exception):
    """The server did not start or answer. The message says what it did instead."""


class Probe:
    def __init__(
        self,
        words: Sequence[str],
        env: Mapping[str, str],
        cwd: str | None = None,
        patience: float = PATIENCE_SECONDS,
    ) -> None:
        self._patience = patience
        self._sent = 0
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115 - closed on exit
        self._started = time.perf_counter()
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                words, env=env, cwd=cwd, stdin=pipe, stdout=pipe, stderr=self._stderr
            )
        except (OSError, ValueError) as error:
            self._stderr.close()
            raise ProbeFailure(f"could not be started: {error}") from None
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._stderr.close()

    def connect(self) -> tuple[list[str], float]:
        """The names of its tools, and the seconds from its start until they were listed."""
        client = {"name": "ultimatethinking-doctor", "version": VERSION}
        self._request(
            "initialize",
            {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client},
        )
        self._send({"method": "notifications/initialized"})
        tools = self._request("tools/list", {}).get("tools", [])
        return [tool["name"] for tool in tools], time.perf_counter() - self._started

    def call(self, tool: str, arguments: Json) -> None:
        result = self._request("tools/call", {"name": tool, "arguments": arguments})
        if result.get("isError"):
            text = " ".join(block.get("text", "") for block in result.get("content", []))
            raise ProbeFailure(f"refused a call to {tool}: {text}")

    def log(self) -> list[str]:
        """Stop the server, and return the lines that it wrote to stderr."""
        self._stop()
        self._stderr.seek(0)
        return self._stderr.read().decode(errors="replace").strip().splitlines()

    def _request(self, method: str, params: Json) -> Json:
        self._sent += 1
        self._send({"id": self._sent, "method": method, "params": params})
        deadline = time.monotonic() + self._patience
        while True:
            message = self._receive(deadline)
            if message.get("id") != self._sent:
                continue
            result = message.get("result")
            if not isinstance(result, dict):
                raise ProbeFailure(f"answered {method} with {json.dumps(message)[:200]}")
            return result

    def _send(self, message: Json) -> None:
        assert self._process.stdin is not None
        # A write fails if the server has exited. Waiting for its answer will then report why.
        with contextlib.suppress(OSError):
            self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            self._process.stdin.flush()

    def _receive(self, deadline: float) -> Json:
        try:
            line = self._lines.get(timeout=max(deadline - time.monotonic(), 0))
        except queue.Empty:
            raise ProbeFailure(f"did not answer within {self._patience:g} s") from None
        if not line:
            said = self.log()
            last = f": {said[-1]}" if said else ""
            raise ProbeFailure(f"exited with status {self._process.returncode}{last}")
        with contextlib.suppress(ValueError):
            if isinstance(message := json.loads(line), dict):
                return message
        text = line.decode(errors="replace").strip()[:200]
        raise ProbeFailure(f"wrote something other than MCP to stdout: {text}")

    def _read(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as stdout:
            for line in stdout:
                if line.strip():
                    self._lines.put(line)
        self._lines.put(b"")

    def _stop(self) -> None:
        assert self._process.stdin is not None
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        try:
            self._process.wait(min(self._patience, 5))
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
