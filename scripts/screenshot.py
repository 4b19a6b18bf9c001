"""Makes docs/viewer.png: the demo's first day in the viewer, with its stale conclusion chosen.

Run `python scripts/screenshot.py`. It needs Playwright, and Chromium on PATH or in CHROMIUM_PATH.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parents[1] / "docs" / "viewer.png"
NO_CHROMIUM = "There is no Chromium on PATH: install it, or set CHROMIUM_PATH to its program."
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "chrome")
_OFFLINE_FLAGS = (
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
)


def find_chromium():
    return os.environ.get("CHROMIUM_PATH") or next(filter(None, map(shutil.which, _PROGRAMS)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), args=_OFFLINE_FLAGS)


@contextmanager
def viewing_demo(directory):
    """Runs the demo and then the viewer, and gives the address of the first day's session."""

    def command(*words):
        return [sys.executable, "-m", "ultimatethinking", *words, "--dir", directory]

    subprocess.run(command("demo"), check=True, stdout=subprocess.DEVNULL)
    first_day = json.loads(subprocess.check_output(command("sessions", "--json")))[-1]
    view = command("view", first_day["sessionId"])
    with subprocess.Popen(view, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            yield process.stdout.readline().decode().strip()
        finally:
            process.terminate()


def main():
    if not find_chromium():
        sys.exit(NO_CHROMIUM)
    with (
        tempfile.TemporaryDirectory() as directory,
        viewing_demo(directory) as address,
        sync_playwright() as playwright,
    ):
        browser = launch(playwright)
        page = browser.new_page(viewport={"width": 1440, "height": 1040}, device_scale_factor=1.5)
        page.goto(address)
        page.locator(".row.stale.concludes").first.click()
        page.mouse.move(0, 0)
        page.screenshot(path=PICTURE)
        browser.close()
    print(PICTURE)


if __name__ == "__main__":
    main()
