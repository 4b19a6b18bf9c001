"""Passes an admitted request to the SDK's transport, and adds what that lacks.

The SDK takes no batches, and gives an error a null id in every version of the protocol.
"""

import json

import orjson
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import Message

from ultimatethinking.server import messages


async def exchange(
    transport: StreamableHTTPSessionManager, request: Request, sent: object, version: str
) -> Response:
    if not (isinstance(sent, list) and messages.is_batch(sent, version)):
        return await _exchange_one(transport, request, sent, version)
    replies = []
    for message in sent:
        response = await _exchange_one(transport, request, message, version)
        if response.status_code > 400:  # The fault is in the headers, which all of them share.
            return response
        if response.body:
            replies.append(orjson.loads(response.body))
    return JSONResponse(replies) if replies else Response(status_code=202)


async def _exchange_one(
    transport: StreamableHTTPSessionManager, request: Request, message: object, version: str
) -> Response:
    # Not orjson, which writes NaN as null: a tool would take that for an argument left out.
    encoded = json.dumps(message, ensure_ascii=False).encode()
    unread: list[Message] = [{"type": "http.request", "body": encoded}]
    written: list[Message] = []

    async def receive() -> Message:
        return unread.pop() if unread else await request.receive()

    async def send(part: Message) -> None:
        written.append(part)

    await transport.handle_request(request.scope, receive, send)
    if not written:  # The client has gone.
        return Response(status_code=400)
    start, *parts = written
    body = b"".join(part.get("body", b"") for part in parts)
    if start["status"] >= 400 and body.startswith(b"{"):
        body = orjson.dumps(messages.in_version(orjson.loads(body), version))
    headers = {name.decode(): value.decode() for name, value in start.get("headers", ())}
    headers.pop("content-length", None)
    return Response(body, start["status"], headers)
