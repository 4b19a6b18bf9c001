import random

from ultimatethinking.prose.citations import MOST_CITATIONS, read_citations

PIECES = [
    *("src/", "pool", ".py", "src/pool.py:", "../", "/", "\\", "C:", "~", "://", "#L", ":", "-"),
    *("1", "2", "0", "99", "9" * 30, "٣", "²", " ", " ", "\n", "\0", "é", "\u202e", "..."),
    *('"', ' "', "'", "`", "“", "”", "(", ")", "[", "]", "private", "x" * 300),
]


def test_the_parts_of_a_citation():
    first, second = read_citations(['See `a/b.py:3-9` "c.py:1 \\"x\\"" and (C:\\d\\e.rs:7:2).'])
    assert (first.path, first.first, first.last, first.quote) == ("a/b.py", 3, 9, 'c.py:1 \\"x\\"')
    assert (str(second), second.quote) == ("C:/d/e.rs:7", None)


def test_their_number_is_bounded():
    assert len(read_citations([" ".join(f"a.py:{n}" for n in range(1, 999))])) == MOST_CITATIONS


def test_random_evidence_breaks_nothing_and_shows_no_text(agent, workspace, caplog):
    (workspace / "src").mkdir()
    (workspace / "src/pool.py").write_text("private = 'unseen'\n\n2\n")
    chance, findings = random.Random(1), 0
    for _ in range(1000):
        opening = chance.choice(["", "src/pool.py:2", 'src/pool.py:9 "', "src/"])
        text = opening + "".join(chance.choices(PIECES, k=chance.randint(1, 10)))
        for citation in read_citations([text]):
            assert citation.path in text.replace("\\", "/")
            assert 1 <= citation.first <= citation.last
        reply = agent.think("So.", 1, evidence=[f"{text}."])
        findings += len(reply.get("findings", []))
        assert "unseen" not in str(reply)
    assert findings > 50
    assert not caplog.records
