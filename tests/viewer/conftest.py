import os
import subprocess
import threading
from contextlib import ExitStack, closing

import pytest

from tests.harness import COMMAND, Agent, run_command
from ultimatethinking import SessionManager
from ultimatethinking.cli.demo.story import FIRST_DAY
from ultimatethinking.config import Settings
from ultimatethinking.render.page import to_html
from ultimatethinking.server.viewer.feed import Feed
from ultimatethinking.server.viewer.http import ViewerServer
from ultimatethinking.store.factory import open_store


@pytest.fixture(scope="package")
def tabs():
    """A browser for this folder alone: Playwright holds the event loop, which others need."""
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed.")
    from scripts.screenshot import NO_CHROMIUM, find_chromium, launch
    from tests.viewer.tabs import Tabs

    if not find_chromium():
        pytest.skip(NO_CHROMIUM)
    api.expect.set_options(timeout=20_000)
    with api.sync_playwright() as playwright:
        browser = launch(playwright)
        yield Tabs(browser)
        browser.close()


@pytest.fixture(scope="package")
def demo(tabs, tmp_path_factory):
    """The address of the exported page of the demo's first day, and its document."""
    directory = tmp_path_factory.mktemp("demo")
    with SessionManager(directory, workspace=directory) as manager:
        for step in FIRST_DAY:
            manager.call(step.tool, step.arguments)
        document = Agent(manager).export()
    page = directory / "demo.html"
    run_command("export", "latest", "--dir", directory, "-o", page, check=True)
    return page.as_uri(), document


@pytest.fixture
def visit(tabs):
    """Opens an address. The test fails if the page logs anything, throws or opens a dialog."""
    yield tabs.open
    assert tabs.take_back() == []


@pytest.fixture
def show(visit, tmp_path):
    """Opens a document's exported page, with the network off."""

    def open_export(document, address="", **options):
        path = tmp_path / "session.html"
        path.write_text(to_html(document), encoding="utf-8")
        return visit(path.as_uri() + address, offline=True, **options)

    return open_export


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


@pytest.fixture
def writer(new_agent, store):
    return new_agent(store)


@pytest.fixture
def serve(store, workspace):
    """The viewer's server in a thread, which starts far sooner than the command. Gives its URL."""
    with ExitStack() as stack:

        def start():
            opened = stack.enter_context(closing(open_store(Settings(directory=store))))
            feed = Feed(opened, str(workspace), None, None, "No sessions are stored.")
            server = stack.enter_context(ViewerServer(feed, 0))
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            stack.callback(server.shutdown)
            return server.url

        yield start


@pytest.fixture
def watch(serve, visit):
    """Opens the live page. The page closes before its server, or it would log the lost link."""
    return lambda address="", **options: visit(serve() + address, **options)


@pytest.fixture
def start_view(store, workspace):
    """Runs the real command. The process has the address that it printed in `url`."""
    processes = []

    def start(*words, database_url=None):
        place = {"DATABASE_URL": database_url} if database_url else {"DIR": str(store)}
        process = subprocess.Popen(
            [*COMMAND, "view", *words],
            env=os.environ | {f"ULTIMATE_THINKING_{name}": place[name] for name in place},
            cwd=workspace,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        processes.append(process)
        process.url = process.stdout.readline().strip()
        return process

    yield start
    for process in processes:
        process.kill()
        assert "Traceback" not in process.communicate()[1]
