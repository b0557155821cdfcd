"""The real binary, serving on free ports, and all that a user can do to it or see of it."""

import collections
import contextlib
import json
import os
import re
import resource
import signal
import sqlite3
import ssl
import subprocess
import textwrap
from urllib.parse import urlsplit

from . import postgres
from .binary import binary, clean_environment, holdshort
from .client import Connection
from .ports import ReservedPort
from .waiting import TIMEOUT, Journal, background, eventually
from .wire import as_pairs

DEFAULT_RULES = """
    - name: reads
      match: { host: [127.0.0.1, localhost], method: [GET, HEAD, OPTIONS] }
      action: allow
    - name: writes
      match: { host: [127.0.0.1, localhost], method: [POST, PUT, PATCH, DELETE] }
      action: hold
      require: [input]
      timeout: 120s
"""
# A client may go on calling a sidecar that has exited, even after the end of its test.
_FORMER_PORTS = collections.deque(maxlen=200)


def policy(*rules, guardrails=("input",), **top_level):
    """A policy's text, from pieces of its list of rules.

    `guardrails` is their names, or a map from each name to the stems of its key files.
    """
    stems = guardrails if isinstance(guardrails, dict) else {name: [name] for name in guardrails}
    keys = {name: {"keys": [f"{stem}.pub.pem" for stem in stems[name]]} for name in stems}
    settings = {"version": 1, **top_level, "guardrails": keys}
    lines = [f"{name}: {json.dumps(value)}" for name, value in settings.items()]
    pieces = [textwrap.dedent(piece).strip("\n") for piece in rules or [DEFAULT_RULES]]
    return "\n".join([*lines, "rules:", *pieces, ""])


def _address(text):
    parts = urlsplit(f"//{text}")
    return parts.hostname, parts.port


def _has(item, fields):
    return all(item.get(name) == value for name, value in fields.items())


class Sidecar:
    def __init__(self, policy_file, state, flags=(), env=None):
        self.policy_file = policy_file
        self.state = state
        self.ca_file = state / "ca.pem"
        self.flags = list(flags)
        self.env = env
        self.wrapper = []
        self.process = None
        self.log = Journal()
        self._connections = []
        self._listeners = []

    @property
    def database(self):
        flags = self.flags
        return flags[flags.index("--database") + 1] if "--database" in flags else None

    # The process

    def _launch(self):
        """Returns the line of the log that says where it listens, or None if it exits first."""
        flags = ["--policy", self.policy_file, "--state", self.state, "--log-format", "json"]
        for listener in ("--listen", "--control"):
            if listener not in self.flags:
                flags += [listener, "127.0.0.1:0"]
        self.log = Journal()
        self.process = subprocess.Popen(
            [*self.wrapper, binary(), "serve", *map(str, flags + self.flags)],
            env=clean_environment(self.env),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self._logger = background(self._read_log, self.process.stdout, self.log)
        line = self.log.wait(lambda line: line.get("message") == "listening" or "exited" in line)
        return None if "exited" in line else line

    def refuses_to_start(self):
        """Returns its complaint."""
        if self._launch():
            self.kill()
        assert self.wait() > 0, f"the sidecar started:\n{self.log_text}"
        return self.log_text

    def start(self):
        """Returns once it listens. The ports and `log` are new at each start."""
        line = self._launch()
        assert line, f"the sidecar did not start:\n{self.log_text}"
        self.proxy, self.control = _address(line["proxy"]), _address(line["control"])
        self._listeners = [self.proxy, self.control]
        self.proxy_url = f"http://{line['proxy']}"
        scheme = "https" if "--control-cert" in self.flags else "http"
        self.control_url = f"{scheme}://{line['control']}"
        return self

    def signal(self, number):
        self.process.send_signal(number)

    def wait(self):
        """Waits for it to exit, and returns its status."""
        status = self.process.wait(TIMEOUT)
        while self._listeners:
            with contextlib.suppress(OSError):
                _FORMER_PORTS.append(ReservedPort(*self._listeners.pop()))
        self._logger.result(TIMEOUT)
        return status

    def stop(self):
        self.signal(signal.SIGTERM)
        return self.wait()

    def kill(self):
        self.signal(signal.SIGKILL)
        return self.wait()

    def restart(self, crash=False):
        """Starts again on the same state, after SIGTERM or, with `crash`, SIGKILL."""
        if crash:
            self.kill()
        else:
            self.stop()
        return self.start()

    def close(self):
        if self.process:
            self.kill()
        for connection in self._connections:
            connection.close()

    def fill_disk(self):
        """Makes every write to the store fail from now on (Linux)."""
        if self.database:
            postgres.sql(
                self.database, "ALTER TABLE logs ADD CONSTRAINT room CHECK (false) NOT VALID"
            )
            return
        _, hard = resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, (0, hard))

    def free_disk(self):
        if self.database:
            postgres.sql(self.database, "ALTER TABLE logs DROP CONSTRAINT room")
        elif self.process.returncode is None:
            _, hard = resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE)
            resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, (hard, hard))

    @contextlib.contextmanager
    def stalled_disk(self):
        """Keeps the ledger's write lock, so that a commit waits, and after five seconds fails."""
        if self.database:
            with postgres.holding(self.database, "LOCK record_groups IN EXCLUSIVE MODE"):
                yield
            return
        with contextlib.closing(sqlite3.connect(self.state / "ledger.db", TIMEOUT)) as ledger:
            ledger.execute("BEGIN IMMEDIATE")
            yield

    def write_policy(self, text):
        """Replaces the file in one step, so that the sidecar never reads half of it."""
        draft = self.policy_file.with_suffix(".draft")
        draft.write_bytes(text.encode())
        os.replace(draft, self.policy_file)

    def reload(self, text):
        """Puts a changed policy in force."""
        before = len(self.logged("policy reloaded"))
        self.write_policy(text)
        self.signal(signal.SIGHUP)
        self.wait_for_log("policy reloaded", count=before + 1)

    # Its log

    @staticmethod
    def _read_log(output, log):
        with output:
            for line in output:
                try:
                    log.append(dict(json.loads(line)))
                except (TypeError, ValueError):
                    log.append({"message": line.decode(errors="replace").rstrip(), "raw": True})
        log.append({"exited": True})

    @property
    def log_text(self):
        return "\n".join(json.dumps(line, ensure_ascii=False) for line in self.log)

    def logged(self, text):
        return [line for line in self.log if text in line.get("message", "")]

    def wait_for_log(self, text, count=1):
        return self.log.wait(lambda line: text in line.get("message", ""), count)

    # The proxy

    def connect(self, address=None):
        connection = Connection(address or self.proxy)
        self._connections.append(connection)
        return connection

    def tls_context(self):
        """Trusts the sidecar's CA, and no other."""
        return ssl.create_default_context(cafile=self.ca_file)

    def send(self, method, url, body=None, *, run=None, key=None, headers=None):
        """Sends a request on a new connection, and returns that without waiting for the answer."""
        names = [("Holdshort-Run", run), ("Idempotency-Key", key)]
        fields = [(name, value) for name, value in names if value is not None] + as_pairs(headers)
        connection = self.connect()
        parts = urlsplit(url)
        if parts.scheme == "https":
            connection.connect(parts.netloc if parts.port else f"{parts.netloc}:443")
            connection.start_tls(self.tls_context(), parts.hostname)
            url = url.removeprefix(f"https://{parts.netloc}") or "/"
            if not any(name.lower() == "host" for name, _ in fields):
                fields.insert(0, ("Host", parts.netloc))
        return connection.request(method, url, fields, body)

    def request(self, *args, **options):
        """As `send`, but waits for the answer and returns it."""
        with self.send(*args, **options) as connection:
            return connection.response()

    def hold(self, *args, **options):
        """As `send`, but returns once the ledger shows one more hold, as `connection.record`."""
        before = len(self.records("hold"))
        connection = self.send(*args, **options)

        def held():
            answered = not connection.is_silent()
            holds = self.records("hold")[before:]
            assert holds or not answered, f"it was not held: {connection.response()}"
            return holds

        connection.record = eventually(held, "a hold")[0]
        return connection

    # The control API

    def send_control(self, method, path, body=None, headers=None):
        fields = [("Host", urlsplit(self.control_url).netloc), *as_pairs(headers)]
        return self.connect(self.control).request(method, path, fields, body)

    def call(self, *args, **options):
        with self.send_control(*args, **options) as connection:
            return connection.response()

    def post_clearance(self, token):
        return self.call("POST", "/v1/clearances", token)

    def clear(self, token):
        """Posts a token that must be accepted, and returns the answer's JSON."""
        response = self.post_clearance(token)
        assert response.status == 200, response
        return response.json()

    def is_ready(self):
        return self.call("GET", "/readyz").status == 200

    def metrics(self):
        """Every sample, as {(name, frozenset of label pairs): value}."""
        text = self.call("GET", "/metrics").body.decode()
        return {
            (name, frozenset(re.findall(r'(\w+)="([^"]*)"', labels))): float(value)
            for name, labels, value in re.findall(r"^(\w+)(\{.*\})? (\S+)$", text, re.MULTILINE)
        }

    def metric(self, name, **labels):
        """The sum of a metric's samples that have these labels."""
        return sum(
            value
            for (sample, its_labels), value in self.metrics().items()
            if sample == name and its_labels >= set(labels.items())
        )

    def wait_for_holds(self, count):
        eventually(lambda: self.metric("holdshort_holds") == count, f"{count} holds")

    # The ledger

    def ledger(self, *args, **options):
        """Runs a `holdshort ledger` command on its store."""
        store = ["--state", self.state, *(["--database", self.database] if self.database else [])]
        return holdshort("ledger", *args, *store, **options)

    def export(self):
        return self.ledger("export").stdout

    def stored_bytes(self, pattern="*"):
        """Its state files, and its records as text, since the files may have those compressed."""
        files = b"".join(file.read_bytes() for file in self.state.glob(pattern))
        return files + self.export().encode()

    def verify(self):
        return self.ledger("verify").stdout

    def records(self, event=None, **fields):
        """The records on disk now that have these fields."""
        records = map(json.loads, self.export().split("\n")[:-1])
        wanted = fields | ({"event": event} if event else {})
        return [record for record in records if "seq" in record and _has(record, wanted)]

    def wait_for_record(self, event, count=1, **fields):
        """Returns the `count`th such record, once it is on disk."""
        what = f"{event} record {count} with {fields}"
        return eventually(lambda: self.records(event, **fields)[count - 1 :], what)[0]
