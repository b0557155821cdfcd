"""A real PostgreSQL of the tests' own, on a free port."""

import contextlib
import functools
import glob
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from .guardrail import new_id
from .ports import ReservedPort
from .waiting import TIMEOUT


@functools.cache
def programs():
    """The folder of the server's programs, which Debian keeps off PATH."""
    path = os.pathsep.join([os.environ["PATH"], *glob.glob("/usr/lib/postgresql/*/bin")])
    initdb = shutil.which("initdb", path=path)
    assert initdb, "these tests need PostgreSQL's server; on Debian: apt install postgresql"
    return Path(initdb).resolve().parent


def _psql(url):
    return [programs() / "psql", "-XAtq", "--set=ON_ERROR_STOP=1", url]


def sql(url, statement):
    command = [*_psql(url), "--command", statement]
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT)
    assert done.returncode == 0, done.stderr
    return done.stdout


def restore(url, dump):
    done = subprocess.run([*_psql(url), "--file", dump], capture_output=True, timeout=TIMEOUT)
    assert done.returncode == 0, done.stderr


@contextlib.contextmanager
def holding(url, statement):
    """Keeps the locks that `statement` takes."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(_psql(url), **pipes) as session:
        print(f"BEGIN; {statement}; SELECT 'held';", file=session.stdin, flush=True)
        assert "held\n" in session.stdout
        yield


class Postgres:
    sql = staticmethod(sql)

    def __init__(self):
        # It refuses to run as root, and pytest's folders are closed to other users.
        self._user = "postgres" if os.getuid() == 0 else None
        self.folder = tempfile.mkdtemp(prefix="holdshort-postgres-")
        if self._user:
            shutil.chown(self.folder, self._user)
        self._reserved = ReservedPort()
        self.port = self._reserved.number
        self._run("initdb", "--no-sync", "--auth=trust", "--username=holdshort", "-EUTF8", "data")

    def _run(self, program, *args):
        command = [programs() / program, *args]
        options = {"cwd": self.folder, "user": self._user, "timeout": TIMEOUT}
        done = subprocess.run(command, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def write(self, name, text):
        """Puts a file in the server's data folder."""
        path = Path(self.folder, "data", name)
        path.write_text(text)
        path.chmod(0o600)
        if self._user:
            shutil.chown(path, self._user)

    def start(self, **settings):
        # No test cuts the power, and what the kernel has outlives the server.
        settings = {"fsync": "off", **settings}
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}"
        options += "".join(f" -c {name}={value}" for name, value in settings.items())
        self._run("pg_ctl", "start", "--pgdata=data", "--log=log", "--options", options)
        return self

    def stop(self):
        """As a crash would."""
        self._run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate")

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)

    def url(self, name):
        return f"postgres://holdshort@127.0.0.1:{self.port}/{name}"

    def new_database(self, options=""):
        name = f"test_{new_id()}"
        sql(self.url("postgres"), f"CREATE DATABASE {name} STRATEGY FILE_COPY {options}")
        return self.url(name)

    def drop(self, url):
        sql(self.url("postgres"), f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")
