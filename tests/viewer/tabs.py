"""Lends browser tabs to tests. Opening a window costs more than most tests, so tabs are reused."""

from contextlib import suppress

from playwright.sync_api import Error


class Tabs:
    def __init__(self, browser):
        self._browser = browser
        self._idle = []
        self._lent = []

    def open(self, url, width=1440, height=900, *, offline=False, color_scheme="light", **device):
        """The page lists the URLs that it `requested`, and its `complaints`."""
        page = self._idle.pop() if self._idle and not device else self._new(device)
        self._lent.append(page)
        page.complaints, page.requested = [], []
        page.set_viewport_size({"width": width, "height": height})
        page.emulate_media(color_scheme=color_scheme)
        page.context.set_offline(offline)
        page.goto(url)
        return page

    def take_back(self):
        """Clears what the lent pages have kept, and gives all their complaints."""
        pages, self._lent = self._lent, []
        complaints = [complaint for page in pages for complaint in page.complaints]
        for page in pages:
            if page.is_reusable and not page.is_closed() and _clear(page):
                self._idle.append(page)
            else:
                page.close()
        return complaints

    def _new(self, device):
        """Each page has a context of its own, so none sees what another has stored."""
        page = self._browser.new_page(**device)
        page.is_reusable = not device
        page.devtools = page.context.new_cdp_session(page)
        page.on("console", lambda message: page.complaints.append(message.text))
        page.on("pageerror", lambda error: page.complaints.append(error.stack))
        page.on("dialog", lambda dialog: (page.complaints.append("dialog"), dialog.dismiss()))
        page.on("request", lambda request: page.requested.append(request.url))
        return page


def _clear(page):
    """Whether it worked. It does not on the error page of a test that failed."""
    with suppress(Error):
        page.evaluate("() => localStorage.clear()")
        page.context.clear_cookies()
        page.mouse.move(0, 0)
        page.goto("about:blank")
        page.devtools.send("Page.resetNavigationHistory")
        return True
    return False
