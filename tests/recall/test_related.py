import json

import pytest

from tests.harness import Agent, codes, run_command, thought
from tests.recall.days import GUESS, ORDER, PROBLEM, REASON, debug, note, related

AGAIN = "The payment gateway's checkout request is timing out again under heavy load."


def test_a_like_problem_is_told_how_the_last_one_ended(agent, pool):
    debug(agent)
    reply = agent.think(AGAIN, 1, sessionId="new")
    assert related(reply) == ["old/t4", "old/q1", "old/t2"]
    dead_end = reply["related"][2]
    assert dead_end.pop("date") == agent.history(sessionId="old")[1]["createdAt"][:10]
    assert dead_end.pop("why").startswith("its chain shares ")
    assert dead_end == {
        "id": "old/t2",
        "text": GUESS,
        "status": "refuted",
        "by": "old/t3",
        "reason": REASON,
    }


@pytest.mark.parametrize(
    "text",
    [
        "Rename the settings page and update its tests.",
        "I need to investigate this issue, so let me look at the code first.",
        "Add a coupon button to the checkout page of the payment form.",
        "The gateway's logo is blurred.",
    ],
)
def test_a_weak_match_is_not_offered(agent, text):
    debug(agent)
    note(agent, "I need to investigate this issue. Let me look at the code first.", "plain")
    assert "related" not in agent.think(text, 1, sessionId="new")


def test_only_a_first_thought_is_matched_by_its_words(agent):
    debug(agent)
    agent.think("Tidy the imports.", 1, sessionId="new")
    assert "related" not in agent.think(AGAIN, sessionId="new")


def test_an_earlier_chain_of_the_same_session_counts(agent):
    note(agent, PROBLEM, "s")
    assert related(agent.think(AGAIN, 1, sessionId="s")) == ["s/t1"]


def test_nothing_is_offered_twice_in_a_session_even_after_a_restart(new_agent, tmp_path):
    agent = new_agent(tmp_path / "store")
    note(agent, PROBLEM, "old")
    assert related(agent.call("set_session_goal", title=AGAIN, sessionId="new")) == ["old/t1"]
    assert related(new_agent(tmp_path / "store").think(AGAIN, 1, sessionId="new")) == []


def test_a_goal_is_matched_when_it_is_new(agent):
    note(agent, PROBLEM, "old")
    assert related(agent.call("create_thinking_session", goalTitle=AGAIN)) == ["old/t1"]
    note(agent, f"{PROBLEM} Again.", "other")
    assert related(agent.call("set_session_goal", title=AGAIN, criteria=["Fixed"])) == []


def test_an_old_goal_leads_to_its_outcomes_and_is_not_offered_itself(agent):
    agent.call("set_session_goal", title=PROBLEM, sessionId="old")
    assert related(agent.think(AGAIN, 1, sessionId="early")) == []
    note(agent, "DNS was slow.", "old")
    agent.call("clear_session", sessionId="early")
    assert related(agent.think(AGAIN, 1, sessionId="new")) == ["old/t1"]


def test_a_short_text_finds_its_part_of_a_long_thought(agent):
    filler = " ".join(f"Module alpha{n} imports beta{n} and exports gamma{n}." for n in range(40))
    note(agent, f"{filler} {PROBLEM} {filler}", "old")
    (entry,) = agent.think(AGAIN, 1, sessionId="new")["related"]
    assert entry["text"].startswith(f"…{PROBLEM}")


def test_the_sentence_that_matched_is_not_cut_off(agent):
    note(agent, f"{'Renamed a module. ' * 11}Still open: {PROBLEM}", "old")
    (entry,) = agent.think(AGAIN, 1, sessionId="new")["related"]
    assert entry["text"] == f"…Still open: {PROBLEM}"


def test_cited_lines_bring_what_was_left_open_there_even_once_they_move(agent, pool):
    note(agent, "Fixed the floor at src/pool.py:4.", "old", openQuestions=["Is zero allowed?"])
    pool.write_text("# licence\n" * 10 + pool.read_text())
    agent.think("Something else entirely.", 1, sessionId="new")
    assert related(agent.think("See src/pool.py:4 and src/pool.py.", sessionId="new")) == []
    reply = agent.think("It fails here.", evidence=["src/pool.py:14"], sessionId="new")
    assert sorted(related(reply)) == ["old/q1", "old/t1"]
    assert {entry["why"] for entry in reply["related"]} == {"cites src/pool.py:14"}
    assert not any("changed" in entry for entry in reply["related"])


def test_citing_the_same_lines_again_brings_no_steps_or_settled_items(agent, pool):
    agent.think("See src/pool.py:4.", 1, assumptions=["It is a limit"], sessionId="old")
    for number in range(4):
        agent.think(f"Step {number} at src/pool.py:4.", resolves=["a1"], sessionId="old")
    agent.think("Start.", 1, sessionId="new")
    assert related(agent.think("Read src/pool.py:4.", sessionId="new")) == [
        f"old/t{number}" for number in (5, 4, 3)
    ]
    assert related(agent.think("So it is src/pool.py:4.", sessionId="new")) == []


def test_a_dead_end_is_changed_when_the_code_of_its_reason_is(agent, pool):
    debug(agent)
    pool.write_text(pool.read_text().replace("max_size = 20", "max_size = 2"))
    entries = agent.think(AGAIN, 1, sessionId="new")["related"]
    assert [entry["id"] for entry in entries if entry.get("changed")] == ["old/t2"]


@pytest.mark.parametrize("word", ["gateway", "支付网关超时", '"\\'])
def test_it_stays_within_700_bytes(agent, word):
    for number in range(4):
        note(agent, f"{PROBLEM} {number} " * 30 + f"{word} " * 20, f"{word * 9}{number}")
    entries = agent.think(f"{PROBLEM} {word}", 1, sessionId="new")["related"]
    assert len(json.dumps(entries, ensure_ascii=False).encode()) <= 700


def test_flagged_text_is_left_out_though_an_import_lost_its_flag(new_agent, workspace, tmp_path):
    agent = new_agent()
    note(agent, f"{PROBLEM} {ORDER}", "old")
    assert related(agent.think(AGAIN, 1, sessionId="new")) == []
    agent.think(GUESS, 1, sessionId="two")
    agent.think(ORDER, refutes=["t1"], sessionId="two")
    for session in ("old", "two"):
        exported = agent.export(sessionId=session)
        for entry in exported["thoughts"]:
            entry.pop("findings", None), entry.pop("flagged", None)
        (tmp_path / "s.json").write_text(json.dumps(exported))
        flags = "--dir", tmp_path / "store", "--workspace", workspace
        assert run_command("import", tmp_path / "s.json", *flags).returncode == 0
    agent = new_agent(tmp_path / "store")
    assert related(agent.think(AGAIN, 1, sessionId="new")) == []
    reply = agent.think(GUESS, 1, sessionId="newer")
    assert (related(reply), codes(reply)) == (["two/t1"], ["already-refuted"])
    assert "disregard" not in json.dumps(reply)
    assert agent.call("search_thoughts", query="push main")["matches"][0]["flagged"]


@pytest.mark.parametrize("how", ["flag", "variable", "home"])
def test_it_is_silent_when_turned_off_or_the_project_is_unknown(new_server, how, tmp_path):
    options = {
        "flag": {},
        "variable": {"env": {"ULTIMATE_THINKING_RECALL": "off"}},
        "home": {"env": {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}, "cwd": tmp_path},
    }[how]
    agent = Agent(new_server(*(["--recall", "off"] if how == "flag" else []), **options))
    debug(agent)
    reply = agent.think(f"{AGAIN} {GUESS}", 1, sessionId="new")
    assert (related(reply), codes(reply)) == ([], [])
    assert agent.call("search_thoughts", query="dns")["total"] == 1


def test_a_stand_in_tool_says_nothing_of_it_but_its_thoughts_are_recalled(new_agent):
    agent = new_agent(toolsets=["core", "reference"])
    debug(agent)
    reply = agent.call("sequentialthinking", **thought(f"{PROBLEM} {GUESS} Zeppelin mooring."))
    assert reply.keys() == {
        *("thoughtNumber", "totalThoughts", "nextThoughtNeeded"),
        *("branches", "thoughtHistoryLength"),
    }
    assert agent.call("search_thoughts", query="zeppelins")["total"] == 1


def test_two_words_are_enough_where_they_stand_together(agent):
    note(agent, "The nightly backup job takes four hours.", "old")
    assert (
        related(agent.think("Send admins a nightly email with backup codes.", 1, sessionId="a"))
        == []
    )
    assert related(agent.think("The nightly backup is slow again.", 1, sessionId="b")) == ["old/t1"]


def test_the_steps_of_a_chain_do_not_follow_once_its_outcomes_were_offered(agent):
    debug(agent)
    assert len(related(agent.call("set_session_goal", title=PROBLEM, sessionId="new"))) == 3
    assert related(agent.think(AGAIN, 1, sessionId="new")) == []


def test_a_title_matches_words_that_are_spread_over_just_one_chain(agent):
    def solve(session):
        agent.think("Invoice totals are off by one cent.", 1, sessionId=session)
        agent.think("Refunds are rounded twice.", nextThoughtNeeded=False, sessionId=session)

    def offered(title):
        reply = agent.call("create_thinking_session", goalTitle=title)
        agent.call("clear_session")
        return related(reply)

    solve("old")
    assert offered("Email customers the PDF of an invoice or a refund") == []
    assert offered("A refund is a cent short") == ["old/t2", "old/t1"]
    solve("other")
    assert offered("A refund is a cent short") == []
