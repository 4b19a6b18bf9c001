"""Standard input and output as plain blocking pipes, which a signal interrupts."""

import errno
import os
import select
import signal
import stat
import sys
import threading
import time

from ultimatethinking.errors import SHORT_OF_MEMORY, Refusal
from ultimatethinking.server.framing import Frame, Splitter

_READ_SIZE = 1 << 16
_MOST_READ_AHEAD = 1 << 28
# After a signal, the call in hand gets this long. What was acknowledged is already stored.
_GRACE_SECONDS = 0.8
_CLIENT_GONE = (errno.EPIPE, errno.ECONNRESET, errno.EINVAL)  # The last is how Windows says it.


class _Interrupted(Exception):
    pass


class Pipes:
    def __init__(self) -> None:
        if sys.stdin is None:
            raise Refusal("Standard input is closed: let an MCP client start this server.")
        self._input, self._output = os.dup(0), os.dup(1)
        # Nothing else in the process, such as a plug-in or its child, can now reach the protocol.
        null = os.open(os.devnull, os.O_RDWR)
        os.dup2(null, 0)
        os.dup2(null, 1)
        os.close(null)
        if sys.platform == "win32":
            import msvcrt

            msvcrt.setmode(self._input, os.O_BINARY)
            msvcrt.setmode(self._output, os.O_BINARY)
        self._can_select = os.name == "posix" and not stat.S_ISREG(os.fstat(self._output).st_mode)
        self.failure: Refusal | None = None  # why it stopped, if that was a fault
        self._splitter = Splitter()
        self._read_ahead = 0
        self._ended = self._stopping = self._waiting = False

    def stop_on_signals(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._on_signal)

    def read(self, deadline: float | None = None) -> Frame | None:
        """The next message, or None once input has ended or the server is to stop.

        It is also None if `time.monotonic` passes the deadline first.
        """
        try:
            while not self._stopping:
                if frame := self._splitter.next_frame():
                    return frame
                if self._ended:
                    return self._splitter.last_frame()
                if deadline is not None and not self._has_input_by(deadline):
                    break
                self._read_ahead = 0
                self._waiting = True
                if not self._stopping:
                    self._fill()
                self._waiting = False
        except _Interrupted:
            pass
        except MemoryError:  # Part of a message is lost, so the next cannot be found.
            self._stopping, self.failure = True, Refusal(SHORT_OF_MEMORY)
        return None

    def write(self, data: bytes) -> None:
        pending = memoryview(data)
        try:
            while pending:
                size = self._wait_for_room() if self._can_select else len(pending)
                pending = pending[os.write(self._output, pending[:size]) :]
        except OSError as error:
            self._stopping = True
            if error.errno not in _CLIENT_GONE:
                self.failure = Refusal(f"Cannot write to standard output ({error.strerror}).")

    def _wait_for_room(self) -> int:
        """Keeps reading meanwhile, or a client that writes all before it reads would deadlock."""
        while True:
            reading = [] if self._ended or self._read_ahead > _MOST_READ_AHEAD else [self._input]
            if select.select(reading, [self._output], [])[1]:
                return select.PIPE_BUF
            self._read_ahead += self._fill()

    def _has_input_by(self, deadline: float) -> bool:
        while not self._stopping and time.monotonic() < deadline:
            if _is_readable(self._input):
                return True
            time.sleep(0.001)
        return False

    def _fill(self) -> int:
        try:
            data = os.read(self._input, _READ_SIZE)
        except BlockingIOError:  # the client handed over a descriptor that does not block
            select.select([self._input], [], [])
            return 0
        except OSError:
            data = b""
        if data:
            self._splitter.feed(data)
        else:
            self._ended = True
        return len(data)

    def _on_signal(self, *_: object) -> None:
        if not self._stopping:
            self._stopping = True
            deadline = threading.Timer(_GRACE_SECONDS, os._exit, [0])
            deadline.daemon = True
            deadline.start()
        if self._waiting:
            self._waiting = False
            raise _Interrupted


def _is_readable(descriptor: int) -> bool:
    """Whether reading would return at once."""
    if sys.platform == "win32":  # where `select` takes only sockets
        import _winapi
        import msvcrt

        try:
            return bool(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor))[0])
        except OSError:  # It has ended, or is a file.
            return True
    return bool(select.select([descriptor], [], [], 0)[0])
