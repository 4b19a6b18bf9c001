"""Sends texts to a real server through the SDK's client, and keeps what the checks said."""

import json
import os
import sys
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from mcp import Client, StdioServerParameters, stdio_client

CALCULATION_CODES = ("arithmetic", "units")


def read(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def report(title, found, total):
    print(f"{title}: {found} of {total} ({found / max(total, 1):.2%})", flush=True)


def about_calculations(findings):
    return [finding for finding in findings if finding["code"] in CALCULATION_CODES]


class Reader:
    def __init__(self, client, show):
        self.client = client
        self.show = show

    async def send(self, arguments):
        """The reply, or the text of the refusal."""
        result = await self.client.call_tool("sequential_thinking", arguments)
        text = result.content[0].text
        return text if result.is_error else json.loads(text)

    async def think(self, steps):
        """The findings on each step of a new chain. A blank step is not sent, and has none."""
        written = [index for index, text in enumerate(steps) if text.strip()]
        findings = [[] for _ in steps]
        for number, index in enumerate(written, 1):
            reply = await self.send(
                {
                    "thought": steps[index],
                    "thoughtNumber": number,
                    "totalThoughts": len(written),
                    "nextThoughtNeeded": number < len(written),
                }
            )
            if isinstance(reply, str):
                raise SystemExit(f"The server refused a thought: {reply}")
            findings[index] = reply.get("findings", [])
        return findings

    async def calculation_findings(self, text):
        (findings,) = await self.think([text])
        return about_calculations(findings)

    async def forget(self):
        """Clear the session, so that one run has no bearing on the next."""
        result = await self.client.call_tool("clear_session", {})
        if result.is_error:
            raise SystemExit(f"The server did not clear the session: {result.content[0].text}")

    def note(self, heading, text, findings=()):
        if self.show:
            print(f"{heading}: {text!r}")
            for finding in findings:
                print(f"    {finding['code']}: {finding['message']}")


@asynccontextmanager
async def new_reader(show):
    """A server with its defaults, and none of the user's settings or files."""
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Path(scratch, "workspace")
        workspace.mkdir()
        kept = {k: v for k, v in os.environ.items() if not k.startswith("ULTIMATE_THINKING_")}
        server = StdioServerParameters(
            command=sys.executable,
            args=["-m", "ultimatethinking"],
            env=kept | {"DISABLE_THOUGHT_LOGGING": "true", "HOME": scratch, "USERPROFILE": scratch},
            cwd=workspace,
        )
        async with Client(stdio_client(server)) as client:
            yield Reader(client, show)
