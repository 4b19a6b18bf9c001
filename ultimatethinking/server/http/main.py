"""Starts the HTTP server, and stops it on a signal once the calls in flight are answered."""

import asyncio
import gc
import os
import signal
import socket
import sys
from collections.abc import Mapping
from contextlib import closing

import uvicorn

from ultimatethinking.config import Settings
from ultimatethinking.errors import Refusal
from ultimatethinking.server.http.access import (
    HOSTS_VARIABLE,
    TOKENS_VARIABLE,
    Hosts,
    Tokens,
    is_loopback,
)
from ultimatethinking.server.http.gateway import Gateway
from ultimatethinking.server.http.service import Service
from ultimatethinking.sessions.registry import Registry
from ultimatethinking.store.factory import open_store

_SHUTDOWN_SECONDS = 25  # Kubernetes waits 30 before it kills
_KEEP_ALIVE_SECONDS = 75  # longer than proxies keep theirs, or one could reuse a closing connection


def serve_http(settings: Settings, host: str, port: int, environ: Mapping[str, str]) -> None:
    tokens = Tokens(environ.get(TOKENS_VARIABLE, ""))
    hosts = Hosts(environ.get(HOSTS_VARIABLE, ""), bound=host)
    registry = Registry(settings)
    workspaces = tokens.workspaces or {settings.workspace}
    with (
        closing(open_store(settings)) as store,
        closing(_listen(host, port, loopback_only=not tokens.workspaces)) as listener,
        closing(Service(settings, store, registry, workspaces)) as service,
    ):
        access = tokens if tokens.workspaces else settings.workspace
        gateway = Gateway(service, registry, hosts, access)
        server = uvicorn.Server(_configuration(gateway))
        # uvicorn raises the signal again when it is done, and that must not end the process.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, server.handle_exit)

        async def serve() -> None:
            await service.is_healthy()  # migrates, or logs why not: the store may yet come up
            async with gateway.transport.run():
                gc.freeze()  # what exists by now lives as long as the process
                sys.stderr.write(_announcement(listener, settings, tokens))
                await server.serve([listener])

        asyncio.run(serve())


def _configuration(gateway: Gateway) -> uvicorn.Config:
    return uvicorn.Config(
        gateway,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,  # a URL may contain a session's id, or a token put there by mistake
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )


def _listen(host: str, port: int, *, loopback_only: bool) -> socket.socket:
    try:
        found = socket.getaddrinfo(host or None, port, 0, socket.SOCK_STREAM, 0, socket.AI_PASSIVE)
    except (OSError, ValueError):
        raise Refusal(f"--host {host!r} is not an address: pass one such as 127.0.0.1.") from None
    family, kind, protocol, _, address = min(found, key=lambda entry: entry[0])  # IPv4 first
    if loopback_only and not is_loopback(str(address[0])):
        raise Refusal(
            f"--host {host} can be reached from other machines, and there are no tokens. "
            f"Set {TOKENS_VARIABLE} to name:token pairs, or use --host 127.0.0.1."
        )
    listener = None
    try:
        # With its protocol named, or asyncio leaves Nagle's algorithm on: 40 ms a reply.
        listener = socket.socket(family, kind, protocol or socket.IPPROTO_TCP)
        if os.name == "posix":  # on Windows it would let two servers share the port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
        listener.listen()
    except OSError as error:
        if listener:
            listener.close()
        raise Refusal(
            f"Cannot listen on {host} port {port} ({error.strerror}): choose another --host or "
            "--port."
        ) from None
    return listener


def _announcement(listener: socket.socket, settings: Settings, tokens: Tokens) -> str:
    address, port = listener.getsockname()[:2]
    host = f"[{address}]" if ":" in address else address
    kept = "PostgreSQL" if settings.database_url else settings.directory or "memory only"
    access = "a token is required" if tokens.workspaces else "no token is required"
    return f"ultimatethinking: serving http://{host}:{port}/mcp ({access}; sessions in {kept})\n"
