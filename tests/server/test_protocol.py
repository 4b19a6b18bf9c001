"""The handshake, batches and error shapes, which differ between versions of the protocol."""

import json

from tests.harness import RawServer, thought

MODERN = {
    "_meta": {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }
}
PING = {"jsonrpc": "2.0", "id": "p", "method": "ping"}
NOTICE = {"jsonrpc": "2.0", "method": "notifications/initialized"}
THINK = {"name": "sequential_thinking", "arguments": thought("One")}

# The SDK marks its middleware as provisional, so a later release may make it read-only.
SEALED_MIDDLEWARE = """
from mcp.server.lowlevel import Server

build = Server.__init__
def build_sealed(self, *args, **options):
    build(self, *args, **options)
    self.middleware = tuple(self.middleware)
Server.__init__ = build_sealed
"""


def greeted(new_server, version):
    server = new_server(handshake=False)
    reply = server.request("initialize", RawServer.INITIALIZE | {"protocolVersion": version})
    assert reply["result"]["protocolVersion"] == version
    return server


def answer_to(server, sent):
    server.send(json.dumps(sent).encode() + b"\n")
    return server.receive()


def test_a_client_that_gave_up_on_discover_can_still_initialize(new_server):
    server = new_server(handshake=False)
    server.send(
        server.encode("server/discover", MODERN)
        + b'{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}\n'
        + server.encode("initialize", RawServer.INITIALIZE)
    )
    assert "supportedVersions" in server.receive()["result"]
    assert server.receive()["result"]["protocolVersion"] == "2025-06-18"
    assert [server.call("sequential_thinking", thought(f"{n}.", n))["id"] for n in (1, 2)] == [
        *("t1", "t2")
    ]
    assert answer_to(server, [PING])["id"] is None  # This version has no batches.


def test_a_ping_after_discover_chooses_no_protocol(new_server):
    server = new_server(handshake=False)
    server.request("server/discover", MODERN)
    server.request("ping")
    assert "result" in server.request("initialize", RawServer.INITIALIZE)


def test_a_client_that_went_on_in_the_new_protocol_stays_in_it(new_server):
    server = new_server(handshake=False)
    server.request("server/discover", MODERN)
    assert server.request("tools/list", MODERN)["result"]["tools"]
    assert server.request("initialize", RawServer.INITIALIZE)["error"]["code"] == -32022
    assert answer_to(server, 7).keys() == {"jsonrpc", "error"}


def test_batches_are_taken_in_the_version_that_has_them(new_server):
    server = greeted(new_server, "2025-03-26")
    calls = [{**PING, "id": n, "method": "tools/call", "params": THINK} for n in (1, 2)]
    replies = answer_to(server, [NOTICE, *calls, 7, PING, NOTICE])
    assert [(reply["id"], "result" in reply) for reply in replies] == [
        *((1, True), (2, True), (None, False), ("p", True))
    ]
    server.send(json.dumps([NOTICE]).encode() + b"\n")
    assert answer_to(server, PING)["id"] == "p"
    for refused in ([], [{**PING, "method": "initialize"}]):
        assert answer_to(server, refused)["error"]["code"] == -32600


def test_what_the_protocol_refuses(new_server):
    server = greeted(new_server, "2025-11-25")
    assert "id" not in answer_to(server, "no message")
    for method in ("tools/list", "prompts/list"):
        assert server.request(method, {"cursor": "next"})["error"]["code"] == -32602
    for token in ({}, [], 1.5, True, None, 7, "a"):
        params = THINK | {"_meta": {"progressToken": token}}
        server.request("ping")
        by_sdk = server.request("tools/call", params)
        server.request("tools/call", THINK)  # From here on the shortcut answers.
        assert server.request("tools/call", params).get("error") == by_sdk.get("error")
        assert "error" in by_sdk or token != {}


def test_a_newer_sdk_costs_speed_and_not_service(new_server, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SEALED_MIDDLEWARE)
    server = new_server(env={"PYTHONPATH": str(tmp_path)})
    assert server.call("sequential_thinking", thought("One"))["id"] == "t1"
