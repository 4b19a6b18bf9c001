import json

import pytest

from tests.harness import thought
from tests.team.replica import HANDSHAKE, MODERN, reply_of
from ultimatethinking import Refusal
from ultimatethinking.config import MAX_MESSAGE_BYTES

PING = b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}'


@pytest.fixture(params=[HANDSHAKE, MODERN])
def client(request, guarded):
    return guarded.client("red-token", protocol=request.param)


def status(client, **headers):
    body, needed = client.encode_call("create_thinking_session")
    return client.send(body, needed | headers).status


@pytest.mark.parametrize(
    "value", [None, "", "Bearer", "Bearer wrong", "Bearer red", "Basic red-token", "Bearer \xe9"]
)
@pytest.mark.parametrize("method", ["POST", "GET", "DELETE"])
def test_without_a_valid_token_the_answer_is_401(guarded, value, method):
    answer = guarded.client().send(PING, {} if value is None else {"Authorization": value}, method)
    challenge = 'Bearer error="invalid_token"' if "Bearer " in (value or "") else "Bearer"
    assert (answer.status, answer.headers["WWW-Authenticate"]) == (401, challenge)


def test_a_name_may_have_two_tokens(guarded):
    guarded.agent("red-token", "rotated").think("Before the change of token")
    assert len(guarded.agent("next:token", "rotated").history()) == 1


def test_a_foreign_host_is_refused(guarded, client):
    for host in ("evil.example", "localhost.evil.example", "think.example@evil.example", ""):
        assert status(client, Host=host) == 421, host
    for host in (f"localhost:{guarded.port}", "[::1]:80", "THINK.example", "think.example:8443"):
        assert status(client, Host=host) == 200, host


def test_a_foreign_origin_is_refused(guarded, client):
    port = guarded.port
    foreign = ["https://evil.example", f"http://evil.example:{port}", "null", "http://localhost:1"]
    for origin in (*foreign, "https://think.example.evil.example", "file://think.example"):
        assert status(client, Origin=origin) == 403, origin
    for origin in (f"http://127.0.0.1:{port}", f"http://localhost:{port}", "https://think.example"):
        assert status(client, Origin=origin) == 200, origin


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_body_is_refused_before_it_ends(client, chunked):
    connection, size = client.connection, MAX_MESSAGE_BYTES + 1
    framing = {"Transfer-Encoding": "chunked"} if chunked else {"Content-Length": size}
    connection.putrequest("POST", "/mcp")
    for name, value in (client.headers | framing).items():
        connection.putheader(name, value)
    connection.endheaders(b"%x\r\n%b\r\n" % (size, b" " * size) if chunked else None)
    answer = client.receive()
    assert answer.status == 413
    assert "4 MiB" in answer.json["error"]["message"]


def test_the_limit_is_exact_and_the_connection_goes_on(client):
    body, headers = client.encode_call("create_thinking_session")
    assert client.send(body.ljust(MAX_MESSAGE_BYTES + 1), headers).status == 413
    assert reply_of(client.send(body.ljust(MAX_MESSAGE_BYTES), headers))["sessionId"]


@pytest.mark.parametrize(
    ("sent", "kept"), [(rb"\ud83d", "\ufffd"), (b"\xff", "\ufffd"), (rb"\ud83d\ude00", "😀")]
)
def test_broken_text_is_mended_as_on_stdio(client, sent, kept):
    body, headers = client.encode_call("sequential_thinking", thought("a HERE b"))
    reply = reply_of(client.send(b"\xef\xbb\xbf" + body.replace(b"HERE", sent), headers))
    history = client.call("get_thought_history", {"sessionId": reply["sessionId"]})
    assert history["thoughts"][0]["thought"] == f"a {kept} b"


def test_nan_is_not_taken_for_a_missing_argument(client):
    with pytest.raises(Refusal, match="confidence"):
        client.call("sequential_thinking", thought("Sure", confidence=float("nan")))


@pytest.mark.parametrize(
    ("body", "code"),
    [(b"", -32700), (b'{"id": 7, ', -32700), (b"[]", -32600), (b"[" * 100_000, -32600)],
    ids=["empty", "cut short", "a batch", "too deep"],
)
def test_a_malformed_message_is_answered(client, body, code):
    answer = client.send(body)
    assert (answer.status, answer.json["error"]["code"]) == (400, code)


def test_a_batch_is_taken_in_the_version_that_has_them(guarded):
    client = guarded.client("red-token", protocol="2025-03-26")
    notice = b'{"jsonrpc": "2.0", "method": "notifications/initialized"}'
    replies = client.send(b"[%b, %b, 7]" % (PING, notice)).json
    assert [(reply["id"], "result" in reply) for reply in replies] == [(1, True), (None, False)]
    assert client.send(b"[%b]" % notice).status == 202
    assert client.send(b"[%b]" % PING, {"MCP-Protocol-Version": "2025-06-18"}).status == 400


@pytest.mark.parametrize("version", ["2025-06-18", "2025-11-25", MODERN])
def test_an_error_with_no_request_has_the_shape_of_the_version(guarded, version):
    client = guarded.client("red-token", protocol=version)
    for answer in (client.send(b"{"), client.send(b"7"), client.send(PING, path="/")):
        assert answer.json.get("id", "absent") == (None if version == "2025-06-18" else "absent")


def test_routes(guarded, client):
    assert client.send(method="GET").status == 405
    assert client.send(PING, path="/").status == 404
    health = guarded.client().send(None, {"Host": "a-load-balancer"}, "GET", "/healthz")
    assert (health.status, health.json) == (200, {"status": "ok"})


def test_no_token_reaches_the_log_or_a_reply(new_replica):
    replica = new_replica(tokens="red:red-token")
    client = replica.client("red-token")
    answers = [
        client.send(PING),
        client.send(b"{"),
        client.send(PING, {"Authorization": "Bearer red-token-mistyped"}),
        client.send(PING, {"Host": "red-token"}),
        client.send(PING, {"Origin": "red-token"}),
        client.send(PING, path="/red-token?token=red-token"),
        client.send(PING, {"Content-Length": "red-token"}),
    ]
    assert [answer.status for answer in answers] == [200, 400, 401, 421, 403, 404, 400]
    said = json.dumps([(str(answer.headers), answer.body.decode()) for answer in answers])
    assert "red-token" not in said + replica.stop()
