import compileall
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import ultimatethinking
from tests.harness import Agent, RawServer
from tests.team import database_url, new_replica, own_postgres, postgres  # noqa: F401
from ultimatethinking import SessionManager

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_sessionstart(session):
    """Where Python is told to write no bytecode, every subprocess would compile the package."""
    if not hasattr(session.config, "workerinput"):
        compileall.compile_dir(Path(ultimatethinking.__file__).parent, quiet=2)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    """A worker takes the viewer's files together, or it would start a browser for each."""
    from xdist.scheduler import LoadFileScheduling

    class ViewerTogether(LoadFileScheduling):
        def _split_scope(self, nodeid):
            file = super()._split_scope(nodeid)
            return "tests/viewer" if file.startswith("tests/viewer/") else file

    return ViewerTogether(config, log) if config.getvalue("dist") == "loadfile" else None


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """No test sees the settings or the home directory of whoever runs it."""
    for name in list(os.environ):
        if name.startswith("ULTIMATE_THINKING_") or name in (
            *("MAX_HISTORY_SIZE", "DISABLE_THOUGHT_LOGGING", "NO_COLOR", "FORCE_COLOR"),
            "CODEX_HOME",
        ):
            monkeypatch.delenv(name)
    # Not `mktemp`, which lists every earlier test's folder to number the next.
    home = tempfile.mkdtemp(prefix="home-", dir=tmp_path_factory.getbasetemp())
    for name in ("HOME", "USERPROFILE", "APPDATA"):
        monkeypatch.setenv(name, home)


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


@pytest.fixture
def new_agent(workspace):
    """Makes agents on the Python API. It takes the arguments of SessionManager."""
    managers = []

    def make(directory=None, **options):
        managers.append(SessionManager(directory, **{"workspace": workspace, **options}))
        return Agent(managers[-1])

    yield make
    for manager in managers:
        manager.close()


@pytest.fixture
def agent(new_agent):
    return new_agent()


@pytest.fixture
def new_server(workspace):
    """Starts real servers, spoken to in raw bytes. It takes the arguments of RawServer."""
    servers = []

    def start(*flags, **options):
        servers.append(RawServer(*flags, **{"cwd": workspace, **options}))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()
