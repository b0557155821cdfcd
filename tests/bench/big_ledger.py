"""Grows a ledger by writing its tables directly, which is far quicker than serving the requests.

It is what a busy sidecar leaves: 64 runs at a time, each a start, an allow and nine released
requests, so that no two records of a run share a commit.
"""

import contextlib
import json
import os
import sqlite3
import time
from base64 import b64encode, urlsafe_b64encode
from datetime import UTC, datetime
from hashlib import sha256

from cryptography.hazmat.primitives.serialization import load_pem_private_key

RUNS_AT_ONCE = 64
REQUESTS = 9
STORED_LEVEL = 8


def digest(*fields):
    return sha256(b"".join(b"%d:%b," % (len(field), field) for field in fields)).digest()


def term(hashed):
    return int.from_bytes(hashed[:8], "big", signed=True)


def base64url(data):
    return urlsafe_b64encode(data).rstrip(b"=")


class Appender:
    """Hashes, signs and stores groups of records, as the sidecar's writer does."""

    def __init__(self, database, state, records):
        self.database, self.size, self._peaks = database, 0, []
        self._key = load_pem_private_key((state / "ledger.key").read_bytes(), None)
        self._name, key_id, _ = (state / "ledger.pub").read_text().split("+", 2)
        self._key_id = bytes.fromhex(key_id)
        for record in records:
            self._push(record)

    def _push(self, record):
        node, level = sha256(b"\0" + record.encode()).digest(), 0
        while self.size >> level & 1:
            node, level = sha256(b"\1" + self._peaks.pop() + node).digest(), level + 1
            if level >= STORED_LEVEL:
                row = (level, self.size >> level, node)
                self.database.execute("INSERT INTO tree_nodes VALUES (?, ?, ?)", row)
        self._peaks.append(node)
        self.size += 1

    def append(self, events, terms):
        first, lines = self.size, []
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        for event in events:
            prev = self._peaks[-1][:4].hex()
            lines.append(f'{{"seq":{self.size},"time":"{now}",{event},"prev":"{prev}"}}')
            self._push(lines[-1])
        root = self._peaks[-1]
        for peak in self._peaks[-2::-1]:
            root = sha256(b"\1" + peak + root).digest()
        text = f"{self._name}\n{self.size}\n{b64encode(root).decode()}\n"
        signature = b64encode(self._key_id + self._key.sign(text.encode())).decode()
        row = (first, "\n".join(lines) + "\n", f"{text}\n\N{EM DASH} {self._name} {signature}\n")
        self.database.execute("INSERT INTO record_groups VALUES (?, ?, ?, NULL)", row)
        sql = f"INSERT INTO unsorted_mentions SELECT value, {first} FROM json_each(?)"
        self.database.execute(sql, [str(terms)])


class Traffic:
    def __init__(self, appender, guardrail, policy):
        self._appender, self._guardrail, self._policy = appender, guardrail, policy
        public = guardrail.key.public_key().public_bytes_raw()
        self._signer = digest(b"holdshort", b"input", public)

    def runs(self, count, requests):
        """Adds one set of runs, and returns their ids."""
        runs = [os.urandom(16).hex() for _ in range(count)]
        terms = [term(digest(b"run", run.encode())) for run in runs]
        self._clear(runs, "start", terms + [term(digest(b"start", run.encode())) for run in runs])
        allows = self._clear(runs, "allow", terms)
        for _ in range(requests):
            now = time.time_ns() // 1_000_000
            cases = [
                f'"receipt":"{now:012x}{os.urandom(16).hex()}","run":"{run}",'
                f'"request":"{os.urandom(32).hex()}","method":"POST","host":"api.example.com",'
                f'"port":443,"path":"/v1/messages","rule":"writes","policy":"{self._policy}"'
                for run in runs
            ]
            releases = (
                f'"event":"release",{case},"stage":"request","required":["input"],'
                f'"clearances":["{allow}"],"held_us":0'
                for case, allow in zip(cases, allows, strict=True)
            )
            outcome = '"outcome":"answered","status":200,"upstream_us":1000'
            self._appender.append(releases, [*terms, now >> 8])
            outcomes = (f'"event":"outcome",{case},{outcome}' for case in cases)
            self._appender.append(outcomes, [*terms, now >> 8])
        return runs

    def _clear(self, runs, verdict, terms):
        events, ids, rows = [], [], []
        for run in runs:
            claims = self._guardrail.claims(verdict, run)
            payload = base64url(json.dumps(claims, separators=(",", ":")).encode())
            signed = base64url(b'{"alg":"EdDSA"}') + b"." + payload
            token = (signed + b"." + base64url(self._guardrail.key.sign(signed))).decode()
            ids.append(digest(self._signer, payload))
            named = f'"id":"{ids[-1].hex()}","guardrail":"input","verdict":"{verdict}"'
            events.append(
                f'"event":"clearance",{named},"run":"{run}","policy":"{self._policy}",'
                f'"token":"{token}"'
            )
            expires = (claims["exp"] + 30) * 1000
            profile = ',"profile":{}' if verdict == "start" else ""
            clearance = (
                f'{{{named},"signer":"{self._signer.hex()}","scope":{{"run":"{run}"}},'
                f'"expires":{expires}{profile}}}'
            )
            rows.append((f"run:{run}", ids[-1], clearance, None if profile else expires))
        self._appender.append(events, terms + [term(each) for each in ids])
        sql = "INSERT INTO unsorted_clearances VALUES (?, ?, ?, ?)"
        self._appender.database.executemany(sql, rows)
        return [each.hex() for each in ids]


def grow(sidecar, guardrail, size, runs_at_once=RUNS_AT_ONCE, requests=REQUESTS, kind=Traffic):
    """Brings a stopped sidecar's new ledger to `size` records. Returns one run of each set."""
    records = sidecar.export().splitlines()[:-1]
    # It would send the next start through all the new records, in search of open holds.
    (sidecar.state / "ledger.head").unlink(missing_ok=True)
    with contextlib.closing(sqlite3.connect(sidecar.state / "ledger.db")) as database:
        database.executescript("""
            PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
            CREATE TEMP TABLE unsorted_mentions (term, first_seq);
            CREATE TEMP TABLE unsorted_clearances (subject, id, clearance, forget_after);
        """)
        appender = Appender(database, sidecar.state, records)
        traffic, runs = kind(appender, guardrail, json.loads(records[-1])["policy"]), []
        while appender.size < size:
            runs.append(traffic.runs(runs_at_once, requests)[0])
        database.executescript("""
            INSERT INTO mentions SELECT * FROM unsorted_mentions ORDER BY 1, 2;
            INSERT INTO clearances (subject, id, clearance, forget_after, log)
                SELECT *, 0 FROM unsorted_clearances ORDER BY 1, 2;
            PRAGMA journal_mode = WAL;
        """)
    with open(sidecar.state / "ledger.db", "rb") as file:
        os.fsync(file.fileno())
    return runs, appender.size
