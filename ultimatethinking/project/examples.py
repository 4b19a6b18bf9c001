"""The workspace in which the examples of the citation checks run."""

from typing import Any

_POOL = "import queue\n\nmin_size = 2\nmax_size = 20\n"

FILES = {"src/pool.py": _POOL}
FILES_LATER = {"src/pool.py": '"""The pool."""\n' + _POOL.replace("20", "50")}
# Each command with what it printed. The files became FILES_LATER between the two.
RUNS = (("python fuzz.py", "5405 cases, 0 bad"), ("pytest -q", "12 passed in 0.41s"))


def citing(evidence: str, **fields: Any) -> tuple[dict[str, Any]]:
    return ({"thought": "The pool is bounded.", "evidence": [evidence], **fields},)
