"""A throwaway PostgreSQL on loopback, in a temporary directory."""

import itertools
import os
import random
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

PASSWORD = "s3cret-of-the-database"
PGBOUNCER = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")
_ADMIN, _ROLE = "admin", "thinker"


def binaries():
    """Debian keeps the server's programs off the path."""
    debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    found = shutil.which("initdb") or max(debian, key=lambda p: float(p.parts[-3]), default=None)
    return Path(found).resolve().parent if found else None


def missing():
    """Why no cluster can be started here, if so."""
    if not find_spec("psycopg"):
        return "psycopg is not installed: install the [postgres] extra"
    if os.name != "posix" or not binaries():
        return "PostgreSQL is not installed: initdb is neither on the path nor where Debian puts it"
    return None


class Cluster:
    def __init__(self, *, fsync=False):
        """`fsync` matters only if the machine fails, so tests go without it."""
        self._fsync = fsync
        self._root = Path(tempfile.mkdtemp(prefix="postgres-"))
        self._data, self._log = self._root / "data", self._root / "log"
        self._owner = {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            import pwd

            nobody = pwd.getpwnam("nobody")
            self._owner = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(self._root, nobody.pw_uid, nobody.pw_gid)
        self._names = (f"team{number}" for number in itertools.count(1))
        self.process = None
        self.port = _free_port()

    def __enter__(self):
        try:
            self._create()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self.stop(crash=True)
        shutil.rmtree(self._root)

    def start(self):
        import psycopg

        settings = ["-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-c", f"fsync={self._fsync}"]
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                [binaries() / "postgres", "-D", self._data, *settings],
                cwd=self._root,
                stdout=log,
                stderr=log,
                **self._owner,
            )
        deadline = time.monotonic() + 60
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(psycopg.OperationalError):
                return self.sql("SELECT 1")
            time.sleep(0.03)
        raise RuntimeError(f"PostgreSQL did not start:\n{self._log.read_text()}")

    def stop(self, *, crash=False):
        """After a `crash`, the next start has to recover from the write-ahead log."""
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
            self.process.wait(60)

    @contextmanager
    def frozen(self):
        """Its connections stay open and nothing answers on them, as in a paused container."""
        serving = "backend_type = 'client backend' AND pid <> pg_backend_pid()"
        backends = self.sql(f"SELECT pid FROM pg_stat_activity WHERE {serving}")
        pids = [self.process.pid, *(pid for (pid,) in backends)]
        _signal_all(pids, signal.SIGSTOP)
        try:
            yield
        finally:
            _signal_all(pids, signal.SIGCONT)

    @contextmanager
    def behind_pgbouncer(self, url):
        """The URL of the same database through a pooler in transaction mode."""
        port, config = _free_port(), self._root / "pgbouncer.ini"
        name = url.rpartition("/")[2]
        config.write_text(
            f"[databases]\n{name} = host=127.0.0.1 port={self.port} "
            f"user={_ROLE} password={PASSWORD}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 1\n"
        )
        config.chmod(0o644)
        with subprocess.Popen([PGBOUNCER, "-q", config], cwd=self._root, **self._owner) as pooler:
            try:
                while pooler.poll() is None and not _listens(port):
                    time.sleep(0.02)
                yield url.replace(f":{self.port}/", f":{port}/")
            finally:
                pooler.kill()

    def url(self, database, user=_ROLE):
        return f"postgresql://{user}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self, options=f"OWNER {_ROLE}"):
        name = next(self._names)
        self.sql(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def sql(self, statement, url="postgres"):
        """As the superuser, in the database of `url`."""
        import psycopg

        with psycopg.connect(self.url(url.rpartition("/")[2], _ADMIN), autocommit=True) as db:
            cursor = db.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def run(self, program, *words, **options):
        command = [binaries() / program, *words]
        done = subprocess.run(command, cwd=self._root, capture_output=True, text=True, **options)
        if done.returncode:
            raise RuntimeError(f"{program} failed:\n{done.stderr}")

    def _create(self):
        password_file = self._root / "password"
        password_file.write_text(PASSWORD)
        password_file.chmod(0o644)
        self.run(
            *("initdb", "-D", self._data, "-U", _ADMIN, "--pwfile", password_file),
            *("--auth=scram-sha-256", "--encoding=UTF8", "--no-locale", "--no-sync"),
            **self._owner,
        )
        self.start()
        self.sql(f"CREATE ROLE {_ROLE} LOGIN PASSWORD '{PASSWORD}'")


def _signal_all(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def _listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def _free_port():
    """Below the ports that outgoing connections get, so it stays free over a restart."""
    for port in random.SystemRandom().sample(range(20_000, 30_000), 50):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise RuntimeError("no free port")
