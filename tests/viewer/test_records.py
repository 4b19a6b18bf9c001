"""A verdict shows the reasons that the agent was told, and a cited run shows its receipt."""

import json
from pathlib import Path

from tests.harness import run_command
from tests.hook_payloads import claude
from tests.repository import Repository
from tests.viewer.reading import chosen, expect, row
from tests.viewer.test_content import SHORT

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1" / "export.json"


def words_of(told):
    return told.get("message") or told["text"]


def test_each_reason_of_each_verdict_is_shown_in_the_replys_words(agent, show):
    agent.think("The pool is small.", category="hypothesis", assumptions=["There is room"])
    agent.think("Raise it: 2 + 2 = 5.", category="conclusion", references=["t1"])
    replies = [
        (agent.call("verify_conclusion"), ["gaps", "findings"]),
        (agent.call("adversarial_review", objections=["It is the disk"]), ["attacks", "opened"]),
        (agent.call("completeness_check"), ["blocking", "advisory"]),
        (agent.call("reflect_and_critique"), ["assumptions", "unsupported", "findings"]),
    ]
    agent.think("There is room.", resolves=["a1"])  # which changes no earlier verdict
    page = show(agent.export())
    for number, (reply, lists) in enumerate(replies, 1):
        row(page, f"r{number}").click()
        told = [words_of(each) for name in lists for each in reply.get(name, [])]
        assert len(told) > 1
        assert set(told) <= set(page.locator(".reason .prose").all_text_contents())
    expect(page.locator(".reason").first).to_contain_text(replies[3][0]["weakestLink"]["why"])
    row(page, "r1").click()
    expect(page.locator("#side")).to_contain_text("Evidence: 0 observed, 0 stated.")
    row(page, "r3").click()
    expect(page.locator(".quality")).to_contain_text("Assumptions tested not met")
    page.locator(".reason .id-link", has_text="f1").click()
    assert chosen(page) == "t2"


def test_a_review_says_what_was_survived(agent, show):
    agent.think("Commit early.", category="conclusion", counterArguments=["A crash loses orders"])
    agent.think("The sweeper cancels them.", resolves=["o1"], evidence=["Killed a worker"])
    assert agent.call("adversarial_review", target="t1")["verdict"] == "survived"
    page = show(agent.export(), "#entry=r1")
    expect(page.locator(".reason.resolved")).to_have_text(
        "o1againstt1answered byt2A crash loses orders"
    )


def test_every_record_of_format_1_is_shown_and_a_bare_verdict_says_so(show):
    document = json.loads(FORMAT_1.read_text(encoding="utf-8"))
    page = show(document)
    for record in document["records"]:
        row(page, record["id"]).click()
        assert chosen(page) == record["id"]
    row(page, "r1").click()
    expect(page.locator("#side")).to_contain_text("stored without its reasons")


def test_a_cited_run_shows_its_receipt_as_text(writer, store, workspace, show):
    repository = Repository(workspace, {"pool.py": "SIZE = 250\n"})
    payload = claude(f"pytest -q -k '{SHORT}'", f"..\n2 passed {SHORT}", cwd=workspace)
    run_command("observe", "--dir", store, input=json.dumps(payload))
    evidence = ["The dashboard is calm", "$ pytest -q => 2 passed"]
    writer.think("The tests pass.", evidence=evidence)
    repository.write("pool.py", "SIZE = 400\n")
    writer.think("So it is fixed.", category="conclusion", evidence=evidence[1:])
    page = show(writer.export(), "#entry=t2")
    expect(page.locator(".freshness")).to_have_text("It ran before pool.py changed.")
    expect(page.locator(".receipt pre")).to_have_text(f"$ pytest -q -k '{SHORT}' 2 passed {SHORT}")
    commit = repository.git("rev-parse", "--short=7", "HEAD")
    expect(page.locator(".receipt")).to_contain_text(f"exit status 0 · commit {commit}")
    row(page, "t1").click()
    expect(page.locator(".basis")).to_have_text(["stated", "observed"])
    assert page.locator("img").count() == 0
