"""Run citations through the tools: `broken-citation`, `unseen-run`, `outdated-run`, receipts."""

import json

import pytest

from tests.cli.support import run as command_line
from tests.cli.support import snapshot
from tests.harness import codes
from tests.hook_payloads import claude, gemini
from tests.repository import Repository
from ultimatethinking.config import Settings
from ultimatethinking.project.runs.payloads import read_report
from ultimatethinking.project.runs.recording import record
from ultimatethinking.project.runs.store import RunStore
from ultimatethinking.sessions.manager import ServerSessionManager
from ultimatethinking.sessions.registry import Registry
from ultimatethinking.store.memory import MemoryStore

PASSED = "$ pytest -q => 12 passed"


@pytest.fixture
def directory(tmp_path):
    return tmp_path / "store"


@pytest.fixture
def agent(new_agent, directory):
    return new_agent(directory)


@pytest.fixture
def repository(workspace):
    return Repository(workspace, {"app.py": "one\n", "data.json": "{}"})


@pytest.fixture
def ran(agent, directory, workspace):
    """Stores a run as the hook does, after the server has started."""

    def store(command="pytest -q", output="12 passed in 0.4s", status=0, client=claude, **more):
        checkout = more.pop("checkout", workspace)
        report = read_report(client(command, output, status, **more))
        record(RunStore(directory), report, checkout, checkout)

    return store


def conclude(agent, *evidence, **fields):
    fields = {"category": "conclusion", "reasoning": "It was tested.", **fields}
    return agent.think("It is fixed.", evidence=list(evidence), **fields)


def cite(agent, evidence):
    """The findings on a thought with this evidence, and whether it was tied to a run."""
    found = codes(agent.think(f"Step {agent.number + 1}.", evidence=[evidence]))
    return found, "receipts" in agent.history()[-1]


def verdicts(agent):
    """The codes of the gaps, which must be those that block."""
    verified, completeness = agent.call("verify_conclusion"), agent.call("completeness_check")
    gaps = [gap["code"] for gap in verified.get("gaps", [])]
    assert [each["code"] for each in completeness.get("blocking", [])] == gaps
    assert (verified["verdict"] == "supported") == (not gaps)
    return gaps


TIED, SILENT = ([], True), ([], False)
BROKEN, UNSEEN = (["broken-citation"], False), (["unseen-run"], False)


@pytest.mark.parametrize(
    ("command", "evidence", "expected"),
    [
        ("cd src && uv run pytest -x -q 2>&1 | tail -3", PASSED, TIED),
        ("pytest -q", "$ cd src && timeout 9 python -m pytest | tail -1 => 12  passed", TIED),
        ("docker compose exec app pytest -q", PASSED, TIED),
        ("ruff check && pytest -q", "$ ruff check && pytest", TIED),
        ("go test ./... -run X", "$ go test ./... => 12 passed", TIED),
        ("python -c 'import a; a.b()'", '$ python -c "..." => 12 passed', TIED),
        ("pytest -q tests/a.py::test_one", "$ pytest tests/a.py => 12 passed", TIED),
        ("pytest -q tests/unit --tb=short", "$ pytest tests --tb short", TIED),
        ("cat log.txt | grep passed", "$ grep passed => 12 passed", TIED),
        ('echo "$(pytest -q)"', PASSED, TIED),
        ("pytest -q", "$ pytest -q\n12 passed", TIED),
        ("docker compose run app pytest", "pytest: all pass", TIED),
        ("node --test", "node --test: all pass", TIED),
        ("pytest -q | tail -1", "$ pytest -q => 9999 passed", BROKEN),
        ("pytest -q | tee log.txt", "$ pytest -q => 9999 passed", BROKEN),
        ("pytest -q | tee log.txt | tail -1", "$ pytest -q => 9999 passed", SILENT),
        ("pytest -q", "$ pytest -q => 2 passed", BROKEN),
        ("pytest -q > log.txt", "$ pytest -q => 9999 passed", SILENT),
        ("pytest -q &", PASSED, SILENT),
        ("pytest -q tests/a.py", "$ pytest -q tests/b.py => 12 passed", UNSEEN),
        ("echo pytest -q 12 passed", PASSED, UNSEEN),
        ("uv add pytest -q", PASSED, UNSEEN),
        ("ruff check fuzz.py", "$ python fuzz.py", UNSEEN),
        ("python tools/fuzz.py 5", "fuzz.py: 5405 cases, 0 bad", TIED),
        ("pytest -q", "Pytest gave 9999 passed", TIED),
        ("npm test", "`npm test` passes", TIED),
        ("npm install", "npm test: 12 passed", SILENT),
        ("make", "make: no warnings", TIED),
        ("./check", "./check is clean", TIED),
        ("./check", "check the log for more", SILENT),
        ("./run", "Run: the usual way", SILENT),
        ("env", "tests/ has no such case", SILENT),
        ("make", "make sure that it holds", SILENT),
        ("grep -r x .", "grep shows no other caller", SILENT),
        ("cat fuzz.py", "fuzz.py: 5405 cases", SILENT),
        ("python app.py", "app.py:1 has it", SILENT),
        ("pytest -q", "$ 500 a month", SILENT),
    ],
)
def test_what_an_entry_is_tied_to(agent, ran, command, evidence, expected):
    ran(command)
    assert cite(agent, evidence) == expected


@pytest.mark.parametrize(
    "how",
    [
        {"output": "line\n" * 20_000, "client": gemini},
        {"persistedOutputPath": "/no/such/file"},
        {"backgroundTaskId": "b1"},
        {"output": "API_TOKEN=abc"},
    ],
    ids=["we cut it", "the client cut it", "no outcome", "redacted"],
)
def test_a_run_that_may_have_printed_it_silences_the_check(agent, ran, how):
    ran(**how)
    ran(output="1 failed")
    assert cite(agent, "$ pytest -q => 13 passed") == SILENT


def test_older_runs_support_a_citation_and_never_break_one(new_agent, directory, repository, ran):
    ran()
    repository.write("app.py", "two\n")
    later = new_agent(directory)
    assert cite(later, PASSED) == TIED
    assert cite(later, "$ pytest -q => 13 passed") == cite(later, "$ mypy") == SILENT
    assert codes(conclude(later, PASSED)) == []
    assert later.history()[-1]["receipts"][0]["finalCode"] is False
    ran("ls", "")
    assert cite(later, "$ pytest -q => 13 passed") == UNSEEN


def test_another_checkouts_runs_are_not_seen(new_agent, directory, tmp_path, repository, ran):
    repository.git("worktree", "add", "-q", str(tmp_path / "parallel"))
    parallel = new_agent(directory, workspace=tmp_path / "parallel")
    ran()
    assert cite(parallel, PASSED) == SILENT


def test_a_run_after_cd_to_another_worktree_says_nothing_of_this_one(agent, repository, ran):
    repository.git("worktree", "add", "-q", "parallel")
    ran()
    conclude(agent, "pytest: all pass")
    repository.write("app.py", "two\n")
    ran("cd parallel && pytest -q")
    assert verdicts(agent) == ["outdated-run"]
    agent.think("It passes there.", evidence=[PASSED])
    assert "finalCode" not in agent.history()[-1]["receipts"][0]


def test_a_remote_server_reads_no_runs(directory, workspace, ran):
    settings = Settings(directory=directory, workspace=str(workspace))
    with ServerSessionManager(settings, MemoryStore(), Registry(settings), local=False) as remote:
        ran()
        evidence = [PASSED, "$ pytest -q => 9999 passed", "$ mypy"]
        verified = remote.call(
            "verify_conclusion", {"sessionId": "s", "conclusion": "Fixed.", "evidence": evidence}
        )
    assert (verified["observed"], codes(verified), verified["verdict"]) == (0, [], "gaps")


def test_running_an_unseen_command_clears_the_warning(agent, ran):
    ran("ls", "")
    conclude(agent, PASSED)
    assert codes(agent.call("verify_conclusion")) == ["unseen-run"]
    ran()
    verified = agent.call("verify_conclusion")
    assert (codes(verified), verified["observed"], verified["stated"]) == ([], 1, 0)


@pytest.mark.parametrize("evidence", [PASSED, "$ pytest -q => in 0.4s", "pytest: 9999 passed"])
def test_an_edit_outdates_a_run_until_it_is_run_again(agent, repository, ran, evidence):
    ran()
    repository.write("app.py", "two\n")
    [finding] = conclude(agent, evidence)["findings"]
    assert finding["code"] == "outdated-run" and finding["message"].startswith("app.py changed")
    assert verdicts(agent) == ["outdated-run"]
    ran(output="12 passed in 0.5s")
    assert verdicts(agent) == []
    repository.write("app.py", "three\n")
    assert verdicts(agent) == ["outdated-run"]
    repository.write("app.py", "two\n")
    assert verdicts(agent) == []


@pytest.mark.parametrize(
    "how",
    [
        {"command": "pytest -q tests/one.py", "output": "1 passed"},
        {"command": "pytest -q --collect-only", "output": "12 tests"},
        {"backgroundTaskId": "b1"},
    ],
)
def test_what_is_not_running_it_again(agent, repository, ran, how):
    ran()
    conclude(agent, PASSED)
    repository.write("app.py", "two\n")
    ran(**how)
    assert verdicts(agent) == ["outdated-run"]


@pytest.mark.parametrize("path", ["app.py", "other.py"])
def test_a_dismissal_clears_it_until_more_changes(agent, repository, ran, path):
    ran()
    repository.write("app.py", "two\n")
    [finding] = conclude(agent, PASSED)["findings"]
    agent.think("Only a comment changed.", resolves=[finding["id"]])
    assert verdicts(agent) == []
    repository.commit()
    assert codes(conclude(agent, PASSED, "and so it stands")) == []
    repository.write(path, "three\n")
    assert "outdated-run" in [gap["code"] for gap in agent.call("verify_conclusion")["gaps"]]


def test_one_dismissal_holds_for_each_thought_that_cites_the_run(agent, repository, ran):
    agent.call("create_thinking_session", goalTitle="Fix it", criteria=["Tests pass"])
    ran()
    agent.think("The suite passes.", evidence=[PASSED], resolves=["c1"])
    repository.write("app.py", "two\n")
    [finding] = conclude(agent, PASSED)["findings"]
    agent.think("Only a comment changed.", resolves=[finding["id"]])
    assert verdicts(agent) == []


def test_a_restart_does_not_clear_it(agent, new_agent, directory, repository, ran):
    ran()
    repository.write("app.py", "two\n")
    session = conclude(agent, PASSED)["sessionId"]
    repository.write("other.py", "")
    later = new_agent(directory)
    assert later.call("completeness_check", sessionId=session)["verdict"] == "incomplete"


def test_a_thought_that_meets_a_criterion_is_held_to_it_and_others_are_not(agent, repository, ran):
    agent.call("create_thinking_session", goalTitle="Fix it", criteria=["Tests pass"])
    ran("python repro.py", "KeyError", 1)
    agent.think("It fails.", evidence=["$ python repro.py => KeyError"])
    repository.write("app.py", "two\n")
    ran()
    agent.think("The suite passes.", evidence=[PASSED], resolves=["c1"])
    conclude(agent, "the diff", references=["t1"])
    assert verdicts(agent) == []
    repository.write("app.py", "three\n")
    assert verdicts(agent) == ["outdated-run"]


@pytest.mark.parametrize(
    ("command", "output", "status", "gaps"),
    [
        ("pytest -q", "1 failed, 12 passed in 0.4s", 1, ["outdated-run"]),
        ("pytest -q | tail -1", "1 failed, 11 passed in 0.4s", 0, ["outdated-run"]),
        ("pytest -q 2>&1 | tail && echo fine", "Killed", 137, ["outdated-run"]),
        ("pytest -q | grep FAILED", "", 1, []),
        ("pytest -q && ruff check", "12 passed\nE501", 1, []),
        ("cd other && pytest -q", "1 failed", 1, []),
        ("MUTANT=1 pytest -q", "1 failed", 1, []),
        ("pytest -q --typo", "ERROR: usage: pytest [options]", 4, []),
        ("grep -q x app.py && pytest -q", "", 1, []),
    ],
)
def test_a_failure_since(agent, ran, command, output, status, gaps):
    ran()
    conclude(agent, PASSED)
    ran(command, output, status)
    assert verdicts(agent) == gaps
    ran()
    assert verdicts(agent) == []


RED = {"output": "1 failed, 12 passed in 0.4s", "status": 1}


@pytest.mark.parametrize("evidence", [PASSED, "pytest: 12 passed", "$ pytest -q"])
@pytest.mark.parametrize("red", [RED, RED | {"command": "pytest -q | tail -1", "status": 0}])
def test_a_failure_before_the_thought(agent, repository, ran, evidence, red):
    ran()
    repository.write("test_new.py", "assert 0\n")
    ran(**red)
    ran(**red)
    [finding] = conclude(agent, evidence)["findings"]
    assert "but failed" in finding["message"] and verdicts(agent) == ["outdated-run"]
    ran(output="13 passed in 0.4s")
    assert verdicts(agent) == []


@pytest.mark.parametrize(
    ("text", "evidence"),
    [
        ("That is the cause.", ["$ pytest -q => 1 failed, 12 passed"]),
        ("That is the cause.", ["$ pytest -q => 12 passed, exit 1"]),
        ("That is the cause.", ["pytest: 1 failed, 12 passed"]),
        ("That is the cause.", ["pytest: test_new shows it"]),
        ("That is the cause.", [PASSED, "$ pytest -q => 1 failed"]),
        ("The new test fails, as it should.", [PASSED]),
        ("The new test reproduces the bug.", ["$ pytest -q"]),
    ],
)
def test_a_failure_may_be_cited_as_one(agent, repository, ran, text, evidence):
    ran()
    repository.write("test_new.py", "assert 0\n")
    ran(**RED)
    agent.think(text, evidence=evidence, category="conclusion", reasoning="It was run.")
    assert verdicts(agent) == []
    ran(**RED)
    assert verdicts(agent) == []
    repository.write("app.py", "two\n")
    assert verdicts(agent) == ["outdated-run"]


@pytest.mark.parametrize(
    ("command", "evidence"),
    [
        ("grep -c old tests", "$ grep -c old tests"),
        ("grep -c old tests", "grep -c old: 0 problems"),
        ("python exploit.py", "$ python exploit.py"),
        ("python exploit.py", "exploit.py no longer succeeds"),
    ],
)
def test_a_status_other_than_0_may_be_the_good_news(agent, ran, command, evidence):
    ran(command, "3")
    ran(command, "0", 1)
    assert codes(conclude(agent, evidence)) == []


@pytest.mark.parametrize("evidence", ["$ pytest -q => 13 passed", "$ pytest -q", "$ mypy"])
@pytest.mark.parametrize("removed", [False, True])
def test_a_run_in_another_worktree_is_not_called_wrong(agent, repository, ran, evidence, removed):
    ran()
    ran(**RED)
    repository.git("worktree", "add", "-q", "fix")
    ran("mypy; pytest -q", "13 passed", checkout=repository.root / "fix")
    if removed:
        repository.git("worktree", "remove", "fix")
    assert codes(conclude(agent, evidence)) == []
    assert cite(agent, "$ pytest -q => 9999 passed") == BROKEN
    assert cite(agent, "$ tox") == UNSEEN


API, CARGO, FUZZ = "cd api && npm test", "cargo test --workspace", "python fuzz.py"


@pytest.mark.parametrize("evidence", ["$ {} => 12 passed", "$ {}"])
@pytest.mark.parametrize(
    ("first", "later", "output", "clears"),
    [
        (API, "cd web && npm test", "3 passed", False),
        (API, "cd web && npm test", "12 passed", False),
        (API, "cd ./api/ && npm test --silent", "11 passed", True),
        (API, 'cd "$API" && npm test', "12 passed", True),
        (API, "cd api && npm test; cd ../web && npm test", "15 passed", True),
        ("pytest", "(cd web && make); pytest", "13 passed", True),
        (CARGO, f"{CARGO} --doc", "ok. 0 passed; 0 failed", False),
        (CARGO, f"{CARGO} --doc", "ok. 12 passed; 0 failed", False),
        (CARGO, f"{CARGO} --unheard-of", "ok. 2 passed; 0 failed", False),
        (CARGO, f"{CARGO} --unheard-of", "ok. 13 passed; 0 failed", True),
        (CARGO, f"{CARGO} -q | tail -1", "ok. 0 passed; 0 failed", True),
        ("go test ./...", "go test ./... -run=One", "ok  a 0.1s [no tests to run]", False),
        ("make test", "make -n test", "echo 12 passed", False),
        ("bash check.sh", "bash -n check.sh", "", False),
        (FUZZ, f"{FUZZ} -h", "usage: fuzz.py", False),
        ("pytest", "pytest -x -vv -n 4 --tb=short", "11 passed", True),
    ],
)
def test_what_clears_an_edit(agent, repository, ran, evidence, first, later, output, clears):
    ran(first)
    conclude(agent, evidence.format(first))
    repository.write("app.py", "two\n")
    ran(later, output)
    assert verdicts(agent) == ([] if clears else ["outdated-run"])


@pytest.mark.parametrize(
    ("first", "later", "output", "evidence"),
    [
        (FUZZ, f"{FUZZ} --help", "Fuzzes the parser.", "fuzz.py: 5405 cases, 0 bad"),
        ("make test", "make -n test", "echo 12 passed", "$ make test => 12 passed"),
        (CARGO, f"{CARGO} --doc", "ok. 0 passed; 0 failed", f"$ {CARGO}"),
        (API, "cd web && npm test", "12 passed", f"$ {API} => 12 passed"),
    ],
)
def test_a_different_run_is_no_tie(agent, repository, ran, first, later, output, evidence):
    ran(first)
    repository.write("app.py", "two\n")
    ran(later, output)
    assert codes(conclude(agent, evidence)) == ["outdated-run"]


def test_a_run_of_nothing_can_be_cited_as_that(agent, ran):
    ran(f"{FUZZ} --help", "usage: fuzz.py")
    assert cite(agent, f"$ {FUZZ} --help => usage") == TIED
    assert cite(agent, f"$ {FUZZ} => usage") == SILENT
    assert cite(agent, f"$ {FUZZ} => 0 bad") == UNSEEN


def test_empty_output(agent, ran):
    ran("grep -rn old src", "", 1)
    assert cite(agent, "$ grep -rn old src => no matches") == TIED
    [finding] = agent.think("It is used.", evidence=["$ grep -rn old src => a.py:3"])["findings"]
    assert "printed nothing" in finding["message"]
    ran("git status --short; git log", "abc Fix it")
    assert cite(agent, "$ git status --short => clean") == SILENT
    ran("pytest > log.txt", "", 1)
    assert cite(agent, "$ pytest => no failures") == SILENT


def test_a_conclusion_may_cite_the_run_before_the_fix_beside_the_one_after(agent, repository, ran):
    ran(output="1 failed, 11 passed", status=1)
    repository.write("app.py", "two\n")
    ran()
    assert "outdated-run" not in codes(conclude(agent, "$ pytest -q => 1 failed", PASSED))


@pytest.mark.parametrize("client", [claude, gemini])
def test_what_cited_commands_write_does_not_count(agent, repository, ran, client):
    report = repository.write("report.xml", "12")
    repository.write("data.json", '{"written": "by the tests"}')
    ran(client=client)
    repository.write("corpus/1.txt", "case")
    ran("python fuzz.py", "0 bad", client=client)
    report.unlink()
    conclude(agent, PASSED, "$ python fuzz.py => 0 bad")
    assert verdicts(agent) == []


@pytest.mark.parametrize("path", ["app.py", "new.py", "data.json", "Makefile", "cases.csv"])
def test_an_edit_is_not_taken_for_what_the_next_command_wrote(agent, repository, ran, path):
    repository.write(path, "first")
    ran()
    repository.write(path, "second")
    ran("python fuzz.py", "0 bad", client=gemini)
    [finding] = conclude(agent, PASSED, "$ python fuzz.py => 0 bad")["findings"]
    assert finding["message"].startswith(f"{path} changed after `pytest`")


@pytest.mark.parametrize(
    ("line", "final_code"),
    [
        ("sed -i s/one/two/ app.py && pytest -q", True),
        ("pytest -q && sed -i s/one/two/ app.py", False),
        ("pytest -q; echo two > app.py", False),
        ("pytest -q && sed -ri s/one/two/ *.py", False),
        ("pytest -q && git ls-files | xargs sed -i s/one/two/", False),
        ("pytest -q && echo two | tee app.py", False),
        ("pytest -q && cp ../fixed/app.py .", False),
        ("pytest -q && git apply fix.patch", False),
        ("pytest -q && python - <<E\nopen('app.py', 'w').write('two')\nE", False),
        ("pytest -q && cp app.py ../app.py", True),
        ("pytest -q && sed -i s/one/two/ README.md && git checkout -b fix", True),
        ("pytest -q; status=$?; git; cp", True),
        ("pytest -q && black .", None),
        ("git stash; pytest -q; git stash pop", None),
    ],
)
def test_an_edit_on_the_same_line(agent, repository, ran, line, final_code):
    repository.write("app.py", "two\n")
    ran(line)
    conclude(agent, PASSED)
    assert agent.history()[0]["receipts"][0].get("finalCode") is final_code


@pytest.mark.parametrize("edit", ["git rm app.py", "sed -i s/1/2/ data.json && git commit -a"])
def test_an_edit_on_the_same_line_that_leaves_no_changed_file(agent, repository, ran, edit):
    ran("ls", "")
    (repository.root / "app.py").unlink()
    repository.write("data.json", "2")
    repository.commit()
    ran(f"pytest -q && {edit}")
    assert codes(conclude(agent, PASSED)) == ["outdated-run"]


def test_a_run_on_stashed_code_does_not_hide_an_edit(agent, repository, ran):
    ran()
    repository.write("app.py", "two\n")
    ran("git stash; pytest -q; git stash pop")
    assert codes(conclude(agent, PASSED)) == ["outdated-run"]


def test_an_edit_on_the_line_of_another_cited_command_is_not_its_output(agent, repository, ran):
    ran()
    repository.write("cases.csv", "1")
    ran("echo 1 > cases.csv; python fuzz.py", "0 bad", duration_ms=60_000)
    assert codes(conclude(agent, PASSED, "$ python fuzz.py")) == ["outdated-run"]


def test_outside_git_freshness_is_said_to_be_unknown(agent, workspace, ran):
    ran()
    (workspace / "app.py").write_text("two\n")
    conclude(agent, PASSED)
    verified = agent.call("verify_conclusion")
    assert verified["verdict"] == "supported" and "unknown" in verified["note"]


def test_without_runs_only_the_counts_are_new(agent):
    conclude(agent, PASSED, "the log")
    verified = agent.call("verify_conclusion")
    assert set(verified) == {"id", "sessionId", "target", "verdict", "observed", "stated"}
    assert (verified["verdict"], verified["observed"], verified["stated"]) == ("supported", 0, 2)
    assert "stated" not in json.dumps(agent.call("export_session", format="markdown"))


def test_the_receipt_is_all_that_enters_the_session(agent, directory, tmp_path, repository, ran):
    ran("cat private.txt", "uncited")
    ran(output="unquoted\n12 passed in 0.4s")
    agent.think("Tested.", evidence=["the diff", PASSED])
    [receipt] = agent.export()["thoughts"][0]["receipts"]
    assert receipt.pop("at").endswith("Z")
    assert receipt == {
        "evidence": 1,
        "command": "pytest -q",
        "exit": 0,
        "commit": repository.git("rev-parse", "HEAD"),
        "lines": ["12 passed in 0.4s"],
        "finalCode": True,
    }
    agent.backend.close()
    RunStore(directory).erase()
    stored = b"".join(snapshot(directory).values())
    assert b"0.4s" in stored and not any(w in stored for w in (b"private", b"uncited", b"unquoted"))


def test_readers_see_the_receipt_as_of_the_chains_end(agent, directory, tmp_path, repository, ran):
    ran("python fuzz.py", "0 bad")
    agent.think("Fuzzed.", evidence=["$ python fuzz.py => 0 bad", "the diff"])
    repository.write("app.py", "two\n")
    ran()
    conclude(agent, PASSED, references=["t1"])
    exported, archive = tmp_path / "session.json", tmp_path / "archive"
    command_line("export", "latest", "--dir", directory, "-o", exported)
    assert command_line("import", exported, "--dir", archive).status == 0
    for words in (["show"], ["export", "--format", "markdown"]):
        shown = command_line(*words, "latest", "--dir", archive).out
        for part in ("stated", "observed, not on the final code", "observed, on the final code"):
            assert part in shown
        assert "printed 12 passed in 0.4s" in shown and "changed since: app.py" in shown


def test_the_summary_and_the_brief_keep_the_commands(agent, directory, workspace, ran):
    ran("cd src && python fuzz.py --seed 7", "0 bad")
    agent.think("Fuzzed.", evidence=["fuzz.py: 0 bad"])
    agent.think("Fuzzed, as I said.", evidence=["$ python fuzz.py"])
    kept = [{"id": "t2", "text": "cd src && python fuzz.py --seed 7"}]
    assert agent.call("summarize_session")["commands"] == kept
    brief = command_line("brief", "--dir", directory, "--workspace", workspace).out
    assert 'Ran: t2 "cd src && python fuzz.py --seed 7"' in brief


def test_recall_offers_the_command_with_what_it_showed(agent, new_agent, directory, ran):
    ran("python fuzz.py --seed 7", "0 bad")
    text = "The TOML parser drops the escape in dotted keys; quoting them in dump_table fixes it."
    agent.think(text, evidence=["$ python fuzz.py => 0 bad"], nextThoughtNeeded=False)
    [related] = new_agent(directory).think("The TOML parser drops the escape in dotted keys.")[
        "related"
    ]
    assert related["commands"] == ["python fuzz.py --seed 7"]


def test_erased_runs_leave_the_receipt_with_freshness_unknown(agent, directory, repository, ran):
    ran()
    conclude(agent, PASSED)
    RunStore(directory).erase()
    verified = agent.call("verify_conclusion")
    assert verified["observed"] == 1 and "unknown" in verified["note"]


@pytest.mark.parametrize("places", [[1], [0, 0]])
def test_a_damaged_receipt_is_not_imported(agent, tmp_path, ran, places):
    ran()
    conclude(agent, PASSED)
    document = agent.export()
    receipts = document["thoughts"][0]["receipts"]
    receipts[:] = [receipts[0] | {"evidence": place} for place in places]
    (exported := tmp_path / "session.json").write_text(json.dumps(document))
    refused = command_line("import", exported, "--dir", tmp_path / "archive")
    assert refused.status == 2 and "receipt" in refused.err
