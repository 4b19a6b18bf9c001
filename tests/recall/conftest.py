import pytest

POOL = "import db\n\nmin_size = 2\nmax_size = 20\n" + "".join(f"step_{n}()\n" for n in range(30))


@pytest.fixture
def pool(workspace):
    """A file for thoughts to cite."""
    (workspace / "src").mkdir()
    (workspace / "src" / "pool.py").write_text(POOL)
    return workspace / "src" / "pool.py"
