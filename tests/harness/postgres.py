"""A real PostgreSQL of the tests' own, on a free port."""

import glob
import os
import shutil
import socket
import subprocess
import tempfile

from .guardrail import new_id
from .waiting import PATIENCE


class Postgres:
    def __init__(self):
        # Debian keeps the server's programs off PATH.
        path = os.pathsep.join([os.environ["PATH"], *glob.glob("/usr/lib/postgresql/*/bin")])
        initdb = shutil.which("initdb", path=path)
        assert initdb, "these tests need PostgreSQL's server; on Debian: apt install postgresql"
        self._programs = os.path.dirname(os.path.realpath(initdb))
        # It refuses to run as root, and pytest's folders are closed to other users.
        self._user = "postgres" if os.getuid() == 0 else None
        self._folder = tempfile.mkdtemp(prefix="holdshort-postgres-")
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._run("initdb", "--no-sync", "--auth=trust", "--username=holdshort", "-EUTF8", "data")

    def _run(self, program, *args):
        command = [f"{self._programs}/{program}", *args]
        options = {"cwd": self._folder, "user": self._user, "timeout": PATIENCE}
        done = subprocess.run(command, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self._folder}"
        self._run("pg_ctl", "start", "--pgdata=data", "--log=log", "--options", options)
        return self

    def stop(self):
        """As a crash would."""
        self._run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate")

    def close(self):
        self.stop()
        shutil.rmtree(self._folder)

    def url(self, name):
        return f"postgres://holdshort@127.0.0.1:{self.port}/{name}"

    def sql(self, url, statement):
        return self._run("psql", "-XAt", "--command", statement, url)

    def new_database(self):
        name = f"test_{new_id()}"
        self.sql(self.url("postgres"), f"CREATE DATABASE {name}")
        return self.url(name)
