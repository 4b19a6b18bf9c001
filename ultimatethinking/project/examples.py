"""The workspace in which the examples of the citation checks run."""

from typing import Any

_POOL = "import queue\n\nmin_size = 2\nmax_size = 20\n"

FILES = {"src/pool.py": _POOL}
FILES_LATER = {"src/pool.py": '"""The pool."""\n' + _POOL.replace("20", "50")}


def citing(evidence: str) -> tuple[dict[str, Any]]:
    return ({"thought": "The pool is bounded.", "evidence": [evidence]},)
