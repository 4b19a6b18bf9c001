"""Drives Firefox by Marionette, its own remote protocol. Playwright drives only a patched build."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

NO_FIREFOX = "There is no Firefox on PATH: install it, or set FIREFOX_PATH to its program."
_PATIENCE_SECONDS = 60
_PREFERENCES = {
    "marionette.port": 0,  # any free one
    # Firefox then looks up no name, so it reaches nothing but the viewer's loopback address.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
}
_WAIT_FOR_TEXT = """
const [selector, text, done] = arguments;
const look = () =>
  document.querySelector(selector)?.textContent.includes(text) ? done() : setTimeout(look, 20);
look();
"""


def find_firefox():
    on_path = filter(None, map(shutil.which, ("firefox-esr", "firefox")))
    return os.environ.get("FIREFOX_PATH") or next(on_path, None)


@contextmanager
def running_firefox(profile):
    lines = (f"user_pref({json.dumps(n)}, {json.dumps(v)});\n" for n, v in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [find_firefox(), "--headless", "--marionette", "--no-remote", "--profile", profile]
    with ExitStack() as stack:
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = stack.enter_context(subprocess.Popen(command, **quiet))
        stack.callback(process.kill)
        address = ("127.0.0.1", _port_of(process, profile / "MarionetteActivePort"))
        connection = stack.enter_context(socket.create_connection(address, _PATIENCE_SECONDS))
        yield Firefox(stack.enter_context(connection.makefile("rwb")))


def _port_of(process, file):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (file.exists() and file.read_text()):
        assert process.poll() is None and time.monotonic() < deadline, "Firefox did not start."
        time.sleep(0.02)
    return int(file.read_text())


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()  # its greeting
        self.send("NewSession")
        self.send("SetTimeouts", implicit=20_000)
        self.send("SetWindowRect", width=1280, height=800)

    def send(self, command, **parameters):
        body = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(body), body))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, (error["message"], parameters)
        return result and result.get("value")

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)).isdigit():
            length += byte
        return json.loads(self._stream.read(int(length)))

    def _find(self, selector):
        (element,) = self.send("FindElement", using="css selector", value=selector).values()
        return element

    def click(self, selector):
        self.send("ElementClick", id=self._find(selector))

    def type(self, selector, text):
        self.send("ElementSendKeys", id=self._find(selector), text=text)

    def css(self, selector, name):
        return self.send("GetElementCSSValue", id=self._find(selector), propertyName=name)

    def expect_text(self, selector, text):
        self.send("ExecuteAsyncScript", script=_WAIT_FOR_TEXT, args=[selector, text])
