"""Every credential here is made up, and joined from parts so that no scanner reports it."""

import json

import pytest

from tests.harness import Agent, codes
from ultimatethinking import Refusal


def noise(length):
    return ("Zq7Lm2Xw9Rt4Bn6" * 20)[:length]


def armour(word, kind="RSA "):
    return f"-----{word} {kind}PRIVATE" + " KEY-----"


TOKEN = "ghp" + "_" + noise(36)
KEY_LINES = [armour("BEGIN"), noise(64), noise(64), "Qg==", armour("END")]


@pytest.mark.parametrize(
    ("around", "parts"),
    [
        ("Use {} in CI.", [TOKEN]),
        ("密钥{}。", [TOKEN]),
        ('"a\\n{}"', [TOKEN]),
        ("git clone https://{}@example.com/a.git", [TOKEN]),
        ("({})", ["github", "_pat_", noise(22), "_", noise(59)]),
        ("id={},", ["AK", "IA", noise(16).upper()]),
        ("AWS_SECRET_ACCESS_KEY={}", [noise(20), "/", noise(19)]),
        ("{}.", ["glpat", "-", noise(20)]),
        ("{}", ["xox", "b-1234567890-", noise(24)]),
        ("https://hooks.slack" + ".com/services/{}", ["T0AB12CD3/", "B0AB12CD3/", noise(24)]),
        ("{}", ["sk", "_live_", noise(24)]),
        ("KEY='{}'", ["sk", "-", noise(48)]),
        ("{}", ["sk", "-ant-api03-", noise(40), "-_", noise(50)]),
        ("{}", ["sk", "-proj-", noise(80)]),
        ("?key={}&q=1", ["AI", "za", noise(35)]),
        ("Account" + "Key={};", [noise(86), "=="]),
        ("{}", ["npm", "_", noise(36)]),
        ("{}", ["hf", "_", noise(34)]),
        ("{}", ["SG", ".", noise(22), ".", noise(43)]),
        ("Cookie: a={}", ["ey", "J", noise(17), ".ey", "J", noise(30), ".", noise(43)]),
        ("Authorization: Bearer {}", [noise(40)]),
        ("postgres://app:{}@db:5432/orders", ["hunter2"]),
        ("postgres://app:{}@db.example.com/orders", ["w7Kd02mQ"]),
        ("https://app:{}@example.com.shop.io/", ["hunter2"]),
        ("https://app:{}@notexample.com/", ["hunter2"]),
        ("redis://:{}@cache", ["p@ss#1!"]),
        ("mongodb+srv://app:{}@cluster/a, ask me@example.com", ["w7%40Kd"]),
        ("mysql://app:{}@db/orders", ["w7/Kd+02mQ"]),
        ("jdbc:mysql://db/a?user=app&password={}&ssl=1", ["w7Kd02mQ"]),
        ("It has\n{}\nin it.", ["\n".join(KEY_LINES)]),
        ('"private_key": "{}\\n"', ["\\n".join(KEY_LINES)]),
        ("{} and so on", [armour("BEGIN", "OPENSSH "), " ", noise(70), "\n", noise(30)]),
        ("{}", [armour("BEGIN"), "\nProc-Type: 4,ENCRYPTED\n\n", "\n".join(KEY_LINES[1:])]),
        ("{}", [armour("BEGIN"), "\nMIIEow...\n", armour("END")]),
    ],
)
def test_a_credential_is_replaced(agent, around, parts):
    assert codes(agent.think(around.format("".join(parts)))) == ["secret"]
    (stored,) = agent.history()
    assert stored["thought"] == around.format("[redacted]")
    assert codes(agent.think(stored["thought"], sessionId="again")) == []


@pytest.mark.parametrize(
    "text",
    [
        "sha256:" + "9f86d081884c7d65" * 4,
        "The request id is 550e8400-e29b-41d4-a716-446655440000.",
        "integrity sha512-" + noise(86) + "==",
        "export TOKEN=ghp" + "_" + "x" * 36,
        "ghp" + "_PersonalToken" + "1" * 15 + "0" * 8,
        "The docs use AK" + "IAIOSFODNN7EXAMPLE.",
        "Keys look like sk-... or sk-your-api-key-goes-here-123.",
        "Install sk-learn-compatible-estimators-v2 for task-" + noise(30),
        "Authorization: Bearer $ACCESS_TOKEN, or Bearer authentication_scheme_name",
        *(
            f"postgres://user:{password}@localhost/db"
            for password in (
                *("password", "<password>", "${PGPASSWORD}", "$PGPASSWORD", "***", "%s"),
                *("{pw}", "{{secret}}", "YOUR_PASSWORD", "user", "xxxx", "..."),
            )
        ),
        "http://localhost:3000/@me, ssh://git@example.com:22/a and http://a:80?to=b@c.org",
        "ws://host:port/users/@me",
        "It rejects `http://user:pass:word@example.com`, and ftp://joe:p%40ss@www.example.org:21/a.",
        "Try https://alice:hunter2@api.example/x, then http://u:Password123@host.invalid.",
        "mysql://app:a/b@db.example.net/orders and http://example.com/?user=a&password=abc123",
        f"The file starts with {armour('BEGIN')}, so it is PEM.",
        f"It runs from {armour('BEGIN')} to {armour('END')}.",
        f"{armour('BEGIN')}\n...\n{armour('END')}",
        "-----BEGIN PUBLIC KEY-----\n" + noise(64),
        "npm_config_registry and hf_hub_download are names.",
    ],
)
def test_hashes_and_placeholders_are_kept(agent, text):
    assert codes(agent.think(text)) == []
    assert agent.history()[0]["thought"] == text


def test_the_finding_names_the_field_and_the_kind(agent):
    (finding,) = agent.think("Fine.", nextSteps=["Wait", f"Use {TOKEN}"])["findings"]
    assert "nextSteps" in finding["message"] and "GitHub token" in finding["message"]


def test_a_credential_reaches_no_file_no_reply_and_not_stderr(new_server, tmp_path):
    server = new_server("--dir", tmp_path / "store")
    agent = Agent(server)
    lists = ("evidence", "assumptions", "counterArguments", "openQuestions", "tags", "references")
    replies = [
        agent.call("create_thinking_session", goalTitle=f"Rotate {TOKEN}", criteria=[TOKEN]),
        agent.think(f"Use {TOKEN}.", reasoning=TOKEN, **{name: [TOKEN] for name in lists}),
        agent.think("Or not.", branchFromThought=1, branchId=TOKEN),
        agent.call("plan_decomposition", problem=TOKEN, steps=[{"title": TOKEN}]),
        agent.call("adversarial_review", target="t1", objections=[f"{TOKEN} leaked"]),
        agent.export(),
    ]
    with pytest.raises(Refusal, match="credential"):
        agent.think("Mine.", sessionId=TOKEN)
    stderr = server.finish()
    stored = b"".join(p.read_bytes() for p in (tmp_path / "store").rglob("*") if p.is_file())
    for written in (json.dumps(replies), stderr, stored.decode("latin-1")):
        assert "[redacted]" in written
        assert noise(15).lower() not in written.lower()
