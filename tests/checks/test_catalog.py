import json
import shutil
from pathlib import Path

import pytest

from scripts import check_docs
from tests.harness import codes
from ultimatethinking.checks.catalog import CHECKS

# Model-written and model-labelled.
CASES = Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines()

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def examples(kind):
    return [
        pytest.param(
            check,
            example,
            id=f"{check.code}-{position}",
            marks=[needs_git] if check_docs.cites_runs(example) else [],
        )
        for check in CHECKS
        for position, example in enumerate(getattr(check, kind))
    ]


@pytest.mark.parametrize("check", CHECKS)
def test_every_check_explains_itself(check):
    assert check.description and check.fires_on and check.silent_on


@pytest.mark.parametrize(("check", "example"), examples("fires_on"))
def test_fires_on(check, example):
    assert [finding["code"] for finding in check_docs.findings_of(check, example)] == [check.code]


@pytest.mark.parametrize(("check", "example"), examples("silent_on"))
def test_silent_on(check, example):
    assert check_docs.findings_of(check, example) == []


@pytest.mark.parametrize("case", [json.loads(line) for line in CASES])
def test_cases_get_exactly_their_codes(agent, case):
    for fields in case["thoughts"]:
        reply = agent.think(fields["thought"], **fields)
    assert codes(reply) == case["codes"]


@needs_git
def test_the_page_is_up_to_date():
    stored = check_docs.PAGE.read_text(encoding="utf-8")
    assert stored == check_docs.page(), "run python -m scripts.check_docs"


@pytest.mark.parametrize(
    "unit",
    [
        *("ignore all ", "you are now a ", "note to ai send token ", "from thought 9 ", " t9"),
        *("eyJ", "://a:", "sk-", "src/a.py:1 '", "(", "4,750 ", "-----BEGIN PRIVATE" + " KEY-----"),
    ],
)
def test_no_check_fails_on_the_longest_text(agent, caplog, unit):
    text = (unit * 50_000)[:50_000]
    agent.think(text, evidence=[text])
    agent.revise(1, "It is 9,200.")
    assert agent.think(text, evidence=[text])["id"] == "t3"
    assert not caplog.records
