"""The transport, in raw bytes."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness import RawServer, run_command, thought
from ultimatethinking import Refusal
from ultimatethinking.config import MAX_MESSAGE_BYTES
from ultimatethinking.server import framing, messages

PING = b'{"jsonrpc":"2.0","id":"p","method":"ping"}'


@pytest.fixture(scope="module")
def server():
    server = RawServer()
    yield server
    server.kill()


def call(text, number=1):
    return {"name": "sequential_thinking", "arguments": thought(text, number)}


def read_frame(server):
    name, length = server.process.stdout.readline().split(b":")
    assert (name, server.process.stdout.readline()) == (b"Content-Length", b"\r\n")
    return json.loads(server.process.stdout.read(int(length)))


@pytest.mark.parametrize(
    ("sent", "code", "request_id"),
    [
        (b"nonsense", -32700, None),
        (b'{"jsonrpc":"2.0","id":7,"method":', -32700, 7),
        (b"[]", -32600, None),
        (b'{"id":8}', -32600, 8),
        (b'{"jsonrpc":"2.0","id":{},"method":"ping"}', -32600, None),
        (b'{"jsonrpc":"2.0","id":9,"method":"nothing"}', -32601, 9),
        (b"Content-Length: many", -32700, None),
        (b'{"id":10,"params":' + b"[" * 200 + b"]" * 200 + b"}", -32600, 10),
        (b'{"id":11,"params":' + b"[" * 100_000, -32600, 11),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_malformed_message_is_answered_and_the_next_works(server, sent, code, request_id):
    server.send(sent + b"\n")
    reply = server.receive()
    assert (reply["error"]["code"], reply["id"]) == (code, request_id)
    assert server.request("ping")["result"] == {}


@pytest.mark.parametrize("with_header", [False, True])
def test_an_oversized_message_is_refused_with_the_limit(server, with_header):
    body = b'{"method":"ping","params":{"id":1,"x":"%b"},"jsonrpc":"2.0","id":5}'
    server.send(framing.encode(body % (b"x" * 2 * MAX_MESSAGE_BYTES), with_header=with_header))
    reply = read_frame(server) if with_header else server.receive()
    assert (reply["id"], "4 MiB" in reply["error"]["message"]) == (5, True)
    assert server.request("ping")["result"] == {}


def test_deep_arguments_are_refused_with_the_limit(server):
    with pytest.raises(Refusal, match="64 levels"):
        server.call("sequential_thinking", thought("x", tags=json.loads("[" * 70 + "]" * 70)))


def test_it_answers_in_the_form_that_it_is_spoken_to(server):
    body = server.encode("tools/call", call("缓存\nline")).strip()
    server.send(
        b"content-type: application/json\r\ncontent-length: %d\r\n\r\n%b" % (len(body), body)
    )
    assert "result" in read_frame(server)
    server.send(b"\xef\xbb\xbf" + PING + b"\r\n\r\n")
    assert server.receive()["id"] == "p"


def test_an_invalid_byte_becomes_a_replacement_character(server):
    server.call("create_thinking_session")
    server.send(server.encode("tools/call", call("a?b")).replace(b"?", b"\xff"))
    server.receive()
    assert server.call("get_thought_history", None)["thoughts"][0]["thought"] == "a\ufffdb"


def test_calls_sent_all_at_once_are_answered_in_order(server):
    server.call("create_thinking_session")
    calls = b"".join(server.encode("tools/call", call(f"Step {n}", n)) for n in range(1, 901))
    # Replies are read while the calls are sent, or small pipes would fill and stall both sides.
    with ThreadPoolExecutor(1) as sender:
        sender.submit(server.send, calls)
        replies = [json.loads(server.receive()["result"]["content"][0]["text"]) for _ in range(900)]
    assert [(r["id"], r["thoughtNumber"]) for r in replies] == [(f"t{n}", n) for n in range(1, 901)]


def test_every_request_in_a_file_is_answered(server, tmp_path):
    requests = server.encode("initialize", RawServer.INITIALIZE)
    requests += b"".join(server.encode("tools/call", call(f"Step {n}", n)) for n in range(1, 21))
    (tmp_path / "requests").write_bytes(requests.rstrip())
    with (tmp_path / "requests").open("rb") as stdin:
        lines = run_command(stdin=stdin).stdout.splitlines()
    assert ["result" in json.loads(line) for line in lines] == [True] * 21


@pytest.mark.parametrize("version", ["2024-11-05", "2025-11-25", "2026-07-28"])
def test_the_shortcut_answers_just_as_the_sdk_does(new_server, version):
    server = new_server(handshake=False)
    envelope = {
        "io.modelcontextprotocol/protocolVersion": version,
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    modern = version >= "2026"
    meta = {"_meta": envelope} if modern else {}
    if not modern:
        assert "error" in server.request("tools/call", call("Too early"))
        server.request("initialize", RawServer.INITIALIZE | {"protocolVersion": version})
    for params in (call("Retried"), call(""), {"name": "summarize_session"}):
        server.request("tools/list", meta)  # after any other request, the SDK has the next call
        by_sdk, by_shortcut = (server.request("tools/call", params | meta) for _ in range(2))
        assert by_shortcut["result"] == by_sdk["result"]
    other_era = {} if modern else {"_meta": envelope}
    assert "error" in server.request("tools/call", call("Wrong era") | other_era)
    assert "error" in server.request("tools/call", {"name": "x", "arguments": 7} | meta)


def split(stream, rng):
    splitter, frames = framing.Splitter(), []
    while stream:
        size = rng.choice([1, 2, 7, 100])
        splitter.feed(stream[:size])
        stream = stream[size:]
        frames += iter(splitter.next_frame, None)
    return frames + list(iter(splitter.last_frame, None))


@pytest.mark.parametrize("seed", range(5))
def test_frames_do_not_depend_on_how_the_bytes_arrive(seed):
    rng = random.Random(seed)
    frames = [framing.Frame(b'{"n":%d}' % n, rng.random() < 0.5) for n in range(200)]
    stream = b"".join(framing.encode(f.body, with_header=f.has_header) for f in frames)
    assert split(stream, rng) == frames


@pytest.mark.parametrize("seed", range(5))
def test_fuzzed_bytes_are_a_message_or_a_refusal_and_the_next_line_works(seed):
    rng = random.Random(seed)
    scraps = [b"Content-Length: ", b"Content-Type: x", b"\r\n", b"\n", b"\xef\xbb\xbf", b"\xff"]
    scraps += [b"3\r\n\r\n", b"-1", b"{", b"}", b"[", b'"', b'"id":', b"\\ud800", b"\0", PING]
    for _ in range(400):
        noise = b"".join(rng.choices(scraps, k=rng.randint(1, 12)))
        *earlier, last = split(noise + b"\n" * 8 + PING + b"\n", rng)
        assert messages.as_message(messages.load_frame(last)).id == "p"
        for frame in earlier:
            try:
                messages.as_message(messages.load_frame(frame))
            except messages.Malformed as malformed:
                assert malformed.reply["error"]["code"] in (-32700, -32600)
