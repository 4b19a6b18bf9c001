import json
from pathlib import Path

from tests.harness import codes, run_command


def test_the_demo_tells_its_story_and_leaves_the_users_store_alone(tmp_path):
    result = run_command(
        "demo", env={"ULTIMATE_THINKING_DIR": str(tmp_path / "store")}, cwd=Path.home()
    )

    assert (result.returncode, result.stderr) == (0, "")
    replies = [json.loads(line[2:]) for line in result.stdout.splitlines() if line.startswith("← ")]
    assert [code for reply in replies for code in codes(reply)] == ["arithmetic", "already-refuted"]
    assert [reply["stale"] for reply in replies if "stale" in reply] == [["t3", "t4"]]
    assert [r["verdict"] for r in replies if "verdict" in r] == ["incomplete", "complete"]
    assert result.stdout.count("╭") == 12
    first_day, (recalled,) = (
        replies[0]["sessionId"],
        [r["related"] for r in replies if "related" in r],
    )
    assert (f"{first_day}/a1", "refuted") in [(entry["id"], entry["status"]) for entry in recalled]
    assert not (tmp_path / "store").exists()
