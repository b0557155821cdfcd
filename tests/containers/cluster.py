"""Replicas, their PostgreSQL and an origin, in containers on two networks that lead nowhere."""

import contextlib
import json

from containers.engine import ROOT, call, docker, inspect, logs
from harness import Connection, eventually, new_id

DATABASE = "postgres://holdshort@database/postgres"
# Seconds. A container that is killed may take a connection with it and say nothing.
TIMEOUT = 8
# A kill loses nothing that the kernel has, so waiting for the disk would only take time.
SERVE_POSTGRES = """
    [ -d $PGDATA ] || {
        initdb --no-sync --username holdshort --encoding UTF8 --locale C &&
        echo 'host all all all trust' >> $PGDATA/pg_hba.conf
    } && exec postgres -h 0.0.0.0 -k /tmp -c fsync=off
"""


class Cluster:
    replicas = ("replica-1", "replica-2", "replica-3")

    def __init__(self):
        self._prefix = f"holdshort-test-{new_id()[:8]}"
        self._undo = contextlib.ExitStack()
        self.addresses = {}

    def name(self, part):
        return f"{self._prefix}-{part}"

    def up(self, image, postgres_image, python_image, policy_folder):
        for network in map(self.name, ("front", "back")):
            docker("network", "create", "--internal", network)
            self._undo.callback(docker, "network", "rm", network)
        self._create("database", "back", "--user=999", postgres_image, "sh", "-c", SERVE_POSTGRES)
        script = f"--volume={ROOT}/tests/containers/inside/origin.py:/origin.py:ro"
        self._create("origin", "front", script, python_image, "python", "/origin.py")
        self.start("origin")
        self.start("database")
        options = ["--no-healthcheck", f"--volume={policy_folder}:/etc/holdshort:ro"]
        options += [f"--env=HOLDSHORT_DATABASE={DATABASE}"]
        listeners = ["--listen", "0.0.0.0:7400", "--control", "0.0.0.0:7401"]
        for replica in self.replicas:
            self._create(replica, "front", *options, image, "serve", *listeners)
            self.reconnect(replica)
            self.start(replica)

    def down(self):
        self._undo.close()

    def _create(self, part, network, *arguments):
        # Not even a question for the machine's resolver leaves these networks.
        options = ["--network", self.name(network), "--network-alias", part, "--dns", "127.0.0.1"]
        docker("create", "--name", self.name(part), *options, *arguments)
        self._undo.callback(docker, "rm", "--force", "--volumes", self.name(part))

    def start(self, part):
        container = self.name(part)
        ready = "ready to accept connections" if part == "database" else '"listening"'
        before = logs(container).count(ready)
        docker("start", container)

        def is_ready():
            assert inspect(container)["State"]["Running"], logs(container)[-2000:]
            return logs(container).count(ready) > before

        eventually(is_ready, part)
        if part in self.replicas:
            networks = inspect(container)["NetworkSettings"]["Networks"]
            self.addresses[part] = networks[self.name("front")]["IPAddress"]

    def kill(self, part):
        self.addresses.pop(part, None)
        docker("kill", self.name(part))

    def cut_off(self, replica):
        docker("network", "disconnect", self.name("back"), self.name(replica))

    def reconnect(self, replica):
        docker("network", "connect", self.name("back"), self.name(replica))

    def send(self, replica, port, *request):
        """Returns the answer, or None if none came."""
        with (
            contextlib.suppress(KeyError, OSError, EOFError),
            Connection((self.addresses[replica], port), TIMEOUT) as connection,
        ):
            return connection.request(*request).response()

    def heard(self):
        """The origin's own log."""
        return [json.loads(line) for line in docker("logs", self.name("origin")).splitlines()]

    def ledger(self, replica, *command):
        return call("docker", "exec", self.name(replica), "holdshort", "ledger", *command).stdout
