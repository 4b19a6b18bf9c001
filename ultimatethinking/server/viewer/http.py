"""Serves the viewer on loopback: the page at `/`, and the JSON that it asks for. It only reads."""

import secrets
import socketserver
import sys
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any
from urllib.parse import parse_qsl

import orjson

from ultimatethinking.errors import Refusal
from ultimatethinking.ledger.model import Json
from ultimatethinking.render.page import live_html
from ultimatethinking.server.viewer.feed import Feed
from ultimatethinking.store.base import Position, SessionKey

ADDRESS = "127.0.0.1"
# Any port, since a tunnel may change it. A site that points its own name here is kept out.
_HOST_NAMES = (ADDRESS, "localhost")
_MATCHES_AT_FIRST, _MOST_MATCHES = 50, 5000
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # the page carries the rest
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def _state(feed: Feed, query: dict[str, str]) -> Json:
    return feed.state(_session_key(query), _position(query.get("since", "")), query.get("near"))


def _search(feed: Feed, query: dict[str, str]) -> Json:
    try:
        limit = max(0, min(int(query["limit"]), _MOST_MATCHES))
    except (KeyError, ValueError):
        limit = _MATCHES_AT_FIRST
    return feed.search(query.get("text", ""), _session_key(query), limit)


_ROUTES: dict[str, Callable[[Feed, dict[str, str]], Json]] = {
    "/state": _state,
    "/sessions": lambda feed, _: feed.all_sessions(),
    "/project": lambda feed, query: feed.project(query.get("name", "")),
    "/search": _search,
}


class ViewerServer(socketserver.ThreadingTCPServer):
    """Not http.server's own, which looks up the machine's name as it starts and can hang on it."""

    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # there it lets two programs share the port

    def __init__(self, feed: Feed, port: int) -> None:
        self.feed = feed
        self.token = secrets.token_urlsafe(24)
        self.page = live_html().encode()
        super().__init__((ADDRESS, port), _Handler)

    @property
    def url(self) -> str:
        return f"http://{ADDRESS}:{self.server_address[1]}/?token={self.token}"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a tab closed in mid-reply
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: ViewerServer
    timeout = 30

    def do_GET(self) -> None:
        path, _, query_text = self.path.partition("?")
        query = dict(parse_qsl(query_text))
        hosts = [host.lower().partition(":")[0] for host in self.headers.get_all("Host", [])]
        if len(hosts) != 1 or hosts[0] not in _HOST_NAMES:
            self._refuse(HTTPStatus.FORBIDDEN, f"Host must be {' or '.join(_HOST_NAMES)}.")
        elif not secrets.compare_digest(
            query.get("token", "").encode(), self.server.token.encode()
        ):
            advice = "Open the address that ultimatethinking view printed."
            self._refuse(HTTPStatus.FORBIDDEN, f"The token is missing or wrong. {advice}")
        elif path == "/":
            self._send(HTTPStatus.OK, "text/html", self.server.page)
        elif path in _ROUTES:
            self._send_json(path, query)
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")

    def _read_only(self) -> None:
        self._refuse(HTTPStatus.METHOD_NOT_ALLOWED, "The viewer only reads.")

    do_POST = do_PUT = do_PATCH = do_DELETE = _read_only

    def _send_json(self, path: str, query: dict[str, str]) -> None:
        try:
            answer = _ROUTES[path](self.server.feed, query)
        except Refusal as refusal:
            self._refuse(HTTPStatus.SERVICE_UNAVAILABLE, str(refusal))
        else:
            self._send(HTTPStatus.OK, "application/json", orjson.dumps(answer))

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._send(status, "text/plain", reason.encode(errors="replace"))

    def _send(self, status: HTTPStatus, content_type: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{content_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        if status == HTTPStatus.METHOD_NOT_ALLOWED:
            self.send_header("Allow", "GET")
        for name, value in _HEADERS.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Say nothing: there is a request a second, and each has the token in it."""


def _session_key(query: dict[str, str]) -> SessionKey | None:
    return SessionKey(query.get("workspace", ""), query["id"]) if "id" in query else None


def _position(text: str) -> Position | None:
    try:
        serial, version = map(int, text.split("."))
    except ValueError:
        return None
    return Position(serial, version)
