"""Plays one day of the story through the SDK's client, against a server process of its own."""

import asyncio
import os
import queue
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from mcp import Client, StdioServerParameters, stdio_client
from mcp_types import TextContent

from ultimatethinking.cli.demo.story import Step
from ultimatethinking.errors import Refusal

_BANNER_WAIT_SECONDS = 5
_BANNER_END = "╰"

# Takes a step, the banner that the server printed for it, and the reply.
Show = Callable[[Step, str, str], None]


def play(steps: Sequence[Step], server_flags: Sequence[str], show: Show) -> None:
    read_end, write_end = os.pipe()
    lines: queue.Queue[str] = queue.Queue()
    threading.Thread(target=_collect, args=(read_end, lines), daemon=True).start()
    # The SDK passes on none of our variables, so the demo never writes to the user's own store.
    server = StdioServerParameters(
        command=sys.executable, args=["-P", "-m", "ultimatethinking", "serve", *server_flags]
    )

    async def drive() -> BaseException | None:
        with os.fdopen(write_end, "w") as stderr:
            async with Client(stdio_client(server, errlog=stderr)) as client:
                for step in steps:
                    result = await client.call_tool(step.tool, step.arguments)
                    reply = "".join(b.text for b in result.content if isinstance(b, TextContent))
                    if result.is_error:
                        return Refusal(reply)
                    try:
                        show(step, _banner(lines) if "thought" in step.arguments else "", reply)
                    except OSError as error:  # Standard output is closed, or its disk is full.
                        return error
        return None

    # Raised out here, where the client's task groups cannot wrap it.
    if failure := asyncio.run(drive()):
        raise failure


def _collect(descriptor: int, lines: queue.Queue[str]) -> None:
    with open(descriptor, encoding="utf-8", errors="replace") as stderr:
        for line in stderr:
            lines.put(line)


def _banner(lines: queue.Queue[str]) -> str:
    banner = [""]
    with suppress(queue.Empty):
        while not banner[-1].startswith(_BANNER_END):
            banner.append(lines.get(timeout=_BANNER_WAIT_SECONDS))
    return "".join(banner)
