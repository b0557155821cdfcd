"""The sidecar's process, and what a test can do to it and see of it."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import os
import shutil
import subprocess
import sysconfig
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from .. import _control
from .._errors import HoldshortError, read_refusal
from . import _policy

T = TypeVar("T")

_TIMEOUT = 60
_PROXY_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy", "HOLDSHORT_PROXY_URL")
_CA_VARIABLES = (
    "SSL_CERT_FILE",
    "REQUESTS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "AWS_CA_BUNDLE",
    "HOLDSHORT_CA_FILE",
)


@dataclasses.dataclass(frozen=True, kw_only=True)
class _Action:
    rule: str | None = None
    run: str | None = None
    agent: str | None = None
    user: str | None = None
    session: str | None = None
    method: str | None = None
    host: str | None = None
    path: str | None = None
    tool: str | None = None


@dataclasses.dataclass(frozen=True, kw_only=True)
class Decision(_Action):
    """The ledger's record of an action that was sent or refused."""

    receipt: str | None = None
    #: The cause of a refusal.
    code: str | None = None
    #: The values that the rules' `record` keeps. The ledger has no bodies.
    fields: Mapping[str, Any] = dataclasses.field(default_factory=dict)


@dataclasses.dataclass(frozen=True, kw_only=True)
class HeldRequest(_Action):
    """An action that waits for a person. `id` is the id of its question."""

    id: str
    body: Any = None
    args: Any = None


A = TypeVar("A", Decision, HeldRequest)


def _select(kind: type[A], items: Sequence[Mapping[str, Any]], wanted: dict[str, Any]) -> list[A]:
    names = [field.name for field in dataclasses.fields(kind)]
    if unknown := sorted(wanted.keys() - set(names)):
        raise TypeError(f"There is no field {unknown[0]!r}. The fields are {', '.join(names)}.")
    found = (kind(**{name: item[name] for name in names if name in item}) for item in items)
    return [each for each in found if all(getattr(each, k) == v for k, v in wanted.items())]


def _binary() -> str:
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    binary = shutil.which(os.environ.get("HOLDSHORT_TEST_BINARY") or "holdshort", path=path)
    if binary is None:
        raise HoldshortError(
            "The holdshort command was not found. Install it with `pip install "
            "'holdshort[sidecar]'`, or set HOLDSHORT_TEST_BINARY to its path."
        )
    return os.path.abspath(binary)


def _own_environment() -> dict[str, str]:
    """Leaves out what would give the sidecar a real database, or another sidecar's CA."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("HOLDSHORT_") and name not in (*_PROXY_VARIABLES, *_CA_VARIABLES)
    }


def _wait_for(what: str, find: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + _TIMEOUT
    while not (found := find()):
        if time.monotonic() > deadline:
            raise HoldshortError(f"Waited {_TIMEOUT} s for {what}.")
        time.sleep(0.02)
    return found


class RunningSidecar:
    """The real binary on free ports, with a ledger and keys of its own."""

    def __init__(self, policy: Path, folder: Path, flags: Sequence[object]) -> None:
        self._binary = _binary()
        self._policy, self._keys = _policy.copy_with_new_keys(policy, folder)
        self._state, self._log = folder / "state", folder / "log"
        self._flags = [*map(str, flags)]
        self._addresses = {"proxy": "127.0.0.1:0", "control": "127.0.0.1:0"}
        self._process: subprocess.Popen[bytes] | None = None
        #: The file of the public key that verifies the sidecar's notices and questions.
        self.public_key = _policy.make_key(folder / "sidecar.pem")
        self._flags += ["--operator-key", str(folder / "sidecar.pem")]
        self._log.touch()

    @property
    def control_url(self) -> str:
        return f"http://{self._addresses['control']}"

    @property
    def proxy_url(self) -> str:
        return f"http://{self._addresses['proxy']}"

    @property
    def environment(self) -> dict[str, str]:
        """The variables that send a program through this sidecar, as the guardrail `input`."""
        return {
            **dict.fromkeys(_PROXY_VARIABLES, self.proxy_url),
            **dict.fromkeys(_CA_VARIABLES, str(self._state / "ca.pem")),
            **dict.fromkeys(("NO_PROXY", "no_proxy", "ALL_PROXY", "all_proxy"), ""),
            "HOLDSHORT_CONTROL_URL": self.control_url,
            "HOLDSHORT_KEY_FILE": str(self._keys.get(("guardrails", "input"), "")),
        }

    @property
    def log(self) -> str:
        return self._log.read_text("utf-8", "replace")

    def key_file(self, guardrail: str) -> Path:
        """The private key that was made for a guardrail, for `Sidecar(key_file=)`."""
        return self._key("guardrails", guardrail)

    def start(self) -> None:
        """Starts the sidecar again after `stop`, with the same ledger and ports."""
        if self._process is not None:
            raise HoldshortError("The sidecar is already running.")
        command = [
            self._binary,
            "serve",
            "--policy",
            str(self._policy),
            "--state",
            str(self._state),
        ]
        command += ["--listen", self._addresses["proxy"], "--control", self._addresses["control"]]
        earlier = len(self.log)
        with self._log.open("ab") as log:
            process = self._process = subprocess.Popen(
                [*command, "--log-format", "json", *self._flags],
                env=_own_environment(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

        def listening() -> str | None:
            if process.poll() is not None:
                raise HoldshortError(f"The sidecar did not start:\n{self.log[earlier:]}")
            lines = self.log[earlier:].split("\n")[:-1]
            return next((line for line in lines if '"message":"listening"' in line), None)

        line = json.loads(_wait_for("the sidecar to listen", listening))
        self._addresses = {name: line[name] for name in self._addresses}

    def stop(self, *, crash: bool = False) -> None:
        """Stops the sidecar with SIGTERM, or with SIGKILL if `crash` is true."""
        process, self._process = self._process, None
        if process is not None:
            (process.kill if crash else process.terminate)()
            process.wait(_TIMEOUT)

    def _close(self) -> None:
        """Lets the last run's end be recorded, but does not wait for streams to drain."""
        if self._process is not None:
            self._process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
        self.stop(crash=True)

    def restart(self, *, crash: bool = False) -> None:
        self.stop(crash=crash)
        self.start()

    def pending(self, **wanted: Any) -> list[HeldRequest]:
        """The actions that wait for a person, and whose fields have the values in `wanted`."""
        holds = self._operate("/v1/holds")["holds"]
        return _select(HeldRequest, [each for each in holds if each["approvable"]], wanted)

    def wait_for_pending(self, **wanted: Any) -> HeldRequest:
        """Returns the oldest such action, as soon as there is one."""
        return _wait_for(f"a question with {wanted}", lambda: self.pending(**wanted))[0]

    def approve(
        self,
        question: HeldRequest | str,
        *,
        operator: str | None = None,
        guardrail: str | None = None,
    ) -> None:
        """Approves as one of the policy's `operators`, or else with the shared token."""
        self._answer("approve", question, operator, {"guardrail": guardrail})

    def deny(
        self, question: HeldRequest | str, reason: str | None = None, *, operator: str | None = None
    ) -> None:
        self._answer("deny", question, operator, {"why": reason})

    def sent(self, **wanted: Any) -> list[Decision]:
        """The actions that went ahead, oldest first, whose fields have the values in `wanted`."""
        return self._decisions(("allow", "release"), wanted)

    def refused(self, **wanted: Any) -> list[Decision]:
        return self._decisions(("drop",), wanted)

    def _decisions(self, events: Sequence[str], wanted: dict[str, Any]) -> list[Decision]:
        records = map(json.loads, self._command("ledger", "export").split("\n")[:-1])
        # A request whose answer is held has a second decision, about the answer.
        actions = {each["receipt"]: each for each in records if each.get("event") in events}
        return _select(Decision, list(actions.values()), wanted)

    def _key(self, section: str, name: str) -> Path:
        if (section, name) not in self._keys:
            raise HoldshortError(f"The policy's `{section}` has no {name!r} with `keys`.")
        return self._keys[section, name]

    def _answer(
        self,
        verb: str,
        question: HeldRequest | str,
        operator: str | None,
        options: dict[str, str | None],
    ) -> None:
        key = operator and self._key("operators", operator)
        given = {**options, "key": key, "control": self.control_url}
        flags = [f"--{name}={value}" for name, value in given.items() if value]
        self._command("holds", verb, question if isinstance(question, str) else question.id, *flags)

    def _operate(self, path: str) -> Any:
        token = (self._state / "operator.token").read_text().strip()
        headers = {"Authorization": f"Bearer {token}"}
        response = _control.get(self.control_url, path, headers)
        if refusal := response.status != 200 and read_refusal(*response):
            raise refusal
        return json.loads(response.body)

    def _command(self, *arguments: str) -> str:
        done = subprocess.run(
            [self._binary, *arguments, "--state", str(self._state)],
            env=_own_environment(),
            capture_output=True,
            encoding="utf-8",
            timeout=_TIMEOUT,
        )
        if done.returncode != 0:
            raise HoldshortError(f"`holdshort {' '.join(arguments[:2])}` failed: {done.stderr}")
        return done.stdout
