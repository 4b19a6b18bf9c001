import pytest

from tests.repository import Repository

POOL = "import queue\n\nmin_size = 2\nmax_size = 20\n"


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "repo", {"src/pool.py": POOL, "packages/api/app.py": "x = 1\n"})


@pytest.fixture
def start_in(new_agent, tmp_path, monkeypatch):
    """Makes an agent as a client would: in a folder, on a store, and naming no workspace."""

    def start(folder, **options):
        monkeypatch.chdir(folder)
        return new_agent(tmp_path / "store", **{"workspace": None, **options})

    return start
