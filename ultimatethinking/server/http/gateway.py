"""The ASGI application: what a request must pass before the SDK's transport sees it."""

import mcp_types as types
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

from ultimatethinking.config import MAX_MESSAGE_BYTES
from ultimatethinking.server import messages
from ultimatethinking.server.app import Incoming, build_server
from ultimatethinking.server.http.access import HOSTS_VARIABLE, Hosts, Tokens
from ultimatethinking.server.http.exchange import exchange
from ultimatethinking.server.http.service import Service
from ultimatethinking.sessions.registry import Registry

_WORKSPACE = "ultimatethinking.workspace"  # its key in a request's scope
# The limit is kept here, on the bytes as sent. Mending a message can make it longer.
_MENDED_LIMIT = 8 * MAX_MESSAGE_BYTES


class _Rejected(Exception):
    def __init__(self, status: int, problem: str, headers: dict[str, str] | None = None) -> None:
        self.status, self.headers = status, headers
        self.reply = messages.Malformed(types.INVALID_REQUEST, problem, None).reply


class Gateway:
    def __init__(
        self, service: Service, registry: Registry, hosts: Hosts, access: Tokens | str
    ) -> None:
        """`access` is the tokens, or with none the one workspace that every caller has."""
        self._service, self._hosts, self._access = service, hosts, access
        server = build_server(registry, self._call)
        # No argument travels in a header. Unless told so, the SDK lists the tools on every call.
        server.get_tool_input_schema = lambda name: None
        self.transport = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=_MENDED_LIMIT
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        # The protocol says which version to assume when the header is missing.
        version = request.headers.get("mcp-protocol-version", messages.BATCH_VERSION)
        response: Response
        try:
            if scope["path"] == "/healthz":
                response = await self._health(request)
            else:
                scope[_WORKSPACE] = self._admit(request)
                # Read as on stdio, where a BOM is skipped and broken text becomes U+FFFD.
                sent = messages.load(await _read_body(request))
                response = await exchange(self.transport, request, sent, version)
        except _Rejected as rejected:
            reply = messages.in_version(rejected.reply, version)
            response = JSONResponse(reply, rejected.status, rejected.headers)
        except messages.Malformed as malformed:
            response = JSONResponse(messages.in_version(malformed.reply, version), 400)
        except ClientDisconnect:
            response = Response(status_code=400)
        return await response(scope, receive, send)

    async def _call(self, incoming: Incoming, tool: str, arguments: object) -> bytes:
        request = incoming.request
        assert isinstance(request, Request)
        url_session = request.query_params.get("session", "").strip() or None
        return await self._service.call(request.scope[_WORKSPACE], tool, arguments, url_session)

    async def _health(self, request: Request) -> Response:
        """Open to any caller under any name, as load balancers need, so it gives no detail."""
        if request.method not in ("GET", "HEAD"):
            raise _Rejected(405, "Use GET.", {"Allow": "GET, HEAD"})
        if await self._service.is_healthy():
            return JSONResponse({"status": "ok"})
        return JSONResponse({"status": "unavailable"}, 503)

    def _admit(self, request: Request) -> str:
        """The caller's workspace. A repeated header is joined into a value that fails its check."""
        if request.scope["path"] not in ("/mcp", "/mcp/"):
            raise _Rejected(404, "The MCP endpoint is /mcp.")
        host, origin, authorization = (
            ", ".join(request.headers.getlist(name)) for name in ("host", "origin", "authorization")
        )
        local_address = (request.scope.get("server") or [""])[0]
        if not self._hosts.allows_host(host, local_address):
            raise _Rejected(421, f"This Host is not allowed: add its name to {HOSTS_VARIABLE}.")
        if origin and not self._hosts.allows_origin(origin, host, local_address):
            raise _Rejected(403, "Requests from this Origin are not allowed.")
        access = self._access
        workspace = access if isinstance(access, str) else access.workspace_for(authorization)
        if workspace is None:
            problem = "Send a valid token, in the header Authorization: Bearer TOKEN."
            # RFC 6750 names an error only to a caller that did send a token.
            sent_token = authorization.lower().startswith("bearer ")
            challenge = 'Bearer error="invalid_token"' if sent_token else "Bearer"
            raise _Rejected(401, problem, {"WWW-Authenticate": challenge})
        if request.method != "POST":
            raise _Rejected(405, "Use POST: this server has no streams.", {"Allow": "POST"})
        return workspace


async def _read_body(request: Request) -> bytes:
    body = bytearray()
    if int(request.headers.get("content-length", 0)) <= MAX_MESSAGE_BYTES:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_MESSAGE_BYTES:
                break
        else:
            return bytes(body)
    limit = MAX_MESSAGE_BYTES // 2**20
    raise _Rejected(413, f"The message is over the limit of {limit} MiB: send less.")
