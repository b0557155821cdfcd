"""Where the sidecar is, and the calls to its control API."""

from __future__ import annotations

import asyncio
import contextlib
import fnmatch
import functools
import json
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

from . import _background, _control, _outage, _signer
from ._approvals import Approval, polls, question_path, read_approval
from ._early_call import EarlyCall
from ._errors import HoldshortError, Refused, read_refusal

_VARIABLES = (
    "HOLDSHORT_CONTROL_URL",
    "HOLDSHORT_KEY_FILE",
    "HOLDSHORT_PROXY_URL",
    "HOLDSHORT_STRICT",
    "HOLDSHORT_DIRECT_HOSTS",
)
_DEFAULT_CONTROL_URL = "http://127.0.0.1:7401"

Address = tuple[str, int]


def address(url: str) -> Address | None:
    """The host and port of a proxy's URL, however it is spelt."""
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        host, port = parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        return None
    return ("localhost" if host in ("127.0.0.1", "::1") else host, port) if host else None


def _covers(tunnel: str, url: SplitResult) -> bool:
    """Whether the host pattern of a tunnel covers `url`. One without a port covers every port."""
    pattern, host = urlsplit(f"//{tunnel}"), (url.hostname or "").removesuffix(".")
    ports_agree = pattern.port in (None, url.port or 443)
    return url.scheme == "https" and ports_agree and fnmatch.fnmatch(host, pattern.hostname or "")


def _authorize_request(
    run: str, tool: str, args: Mapping[str, Any], timeout: float | None
) -> tuple[str, bytes, dict[str, str]]:
    headers = {"Content-Type": "application/json"}
    if timeout is not None:
        headers["Holdshort-Timeout"] = f"{timeout:.3f}"
    body = json.dumps({"run": run, "tool": tool, "args": dict(args)}, allow_nan=False)
    return "/v1/authorize", body.encode(), headers


def _is_strict(value: str) -> bool:
    if value.lower() in ("1", "true", "yes", "on"):
        return True
    if value.lower() in ("", "0", "false", "no", "off"):
        return False
    raise HoldshortError(f"HOLDSHORT_STRICT must be 1 or 0, not {value!r}.")


class Sidecar:
    """A sidecar, and the guardrail that this process signs as.

    `control_url`, `key_file` and `proxy_url` default to `HOLDSHORT_CONTROL_URL`,
    `HOLDSHORT_KEY_FILE` and `HOLDSHORT_PROXY_URL`. An allow lasts for `ttl` seconds. While the
    sidecar is down, calls to it are repeated for `retry_for` seconds.

    HTTP that would bypass the sidecar gets a warning, or with `strict` an error, unless it is for
    one of `direct_hosts`. These default to `HOLDSHORT_STRICT` and `HOLDSHORT_DIRECT_HOSTS`.
    """

    def __init__(
        self,
        control_url: str | None = None,
        *,
        key_file: str | os.PathLike[str] | None = None,
        guardrail: str = "input",
        proxy_url: str | None = None,
        ttl: float = 300,
        retry_for: float = 5,
        strict: bool | None = None,
        direct_hosts: str | Iterable[str] | None = None,
    ) -> None:
        control, key, proxy, strictness, direct = (
            os.environ.get(name, "").strip() for name in _VARIABLES
        )
        hosts = direct if direct_hosts is None else direct_hosts
        hosts = hosts.replace(",", " ").split() if isinstance(hosts, str) else hosts
        self._direct_hosts = [host.lower() for host in hosts]
        self._strict = _is_strict(strictness) if strict is None else strict
        self._retry_for = retry_for
        url = control_url or control or _DEFAULT_CONTROL_URL
        key_file, proxy_url = key_file or key, proxy_url or proxy
        self._url = (url if "://" in url else f"http://{url}").rstrip("/")
        self._key_file = Path(key_file).expanduser().absolute() if key_file else None
        self._guardrail = guardrail
        self._outages = _outage.of(self._url)
        self._proxy = address(proxy_url) if proxy_url else None
        self._ttl = ttl
        self._cached_info: Mapping[str, Any] | None = None
        if address(self._url) is None or (proxy_url and self._proxy is None):
            raise HoldshortError(
                f"The control and proxy URLs must look like {_DEFAULT_CONTROL_URL}. "
                "Check HOLDSHORT_CONTROL_URL and HOLDSHORT_PROXY_URL."
            )
        if not ttl >= 1:
            raise ValueError("ttl must be at least one second")
        if not 0 <= retry_for < 1e6:
            raise ValueError("retry_for must be a number of seconds, zero or more")

    def __repr__(self) -> str:
        return f"Sidecar({self._url!r}, guardrail={self._guardrail!r})"

    def wait_for_approval(self, question: str, timeout: float | None = None) -> Approval:
        """Waits until a person answers `question`, or it expires.

        After `timeout` seconds it returns an approval that is still pending, so a timeout of 0
        reads the present state.
        """
        for path, read_timeout, is_last in polls(question, timeout):
            try:
                response = _control.call(self._url, path, None, None, read_timeout)
            except _control.ERRORS:
                response = None
            approval = read_approval(self._read_poll(response, question))
            if approval.state != "pending" or is_last:
                break
            time.sleep(_outage.PAUSE)
        return approval

    async def await_approval(self, question: str, timeout: float | None = None) -> Approval:
        """The async form of `wait_for_approval`. It uses no thread while it waits."""
        for path, read_timeout, is_last in polls(question, timeout):
            try:
                response = await _control.aget(self._url, path, read_timeout)
            except _control.ERRORS:
                response = None
            read = functools.partial(self._read_poll, response, question)
            approval = read_approval(await _background.call(read))
            if approval.state != "pending" or is_last:
                break
            await asyncio.sleep(_outage.PAUSE)
        return approval

    def _read_poll(self, response: _control.Response | None, question: str) -> Mapping[str, Any]:
        """If a restart broke off the wait, asks again in a call that outlasts a short outage."""
        if response is None or response.status == HTTPStatus.SERVICE_UNAVAILABLE:
            return self._call(question_path(question))
        self._outages.has_answered = True
        return self._read(response)

    @contextlib.contextmanager
    def _connection_errors(self) -> Iterator[None]:
        try:
            yield
        except _control.ERRORS as error:
            raise HoldshortError(
                f"Cannot reach the Holdshort sidecar at {self._url}: {error!r}. Start the program "
                "with `holdshort run`, or set HOLDSHORT_CONTROL_URL to the control API."
            ) from error

    def _read(self, response: _control.Response) -> Mapping[str, Any]:
        if response.status == HTTPStatus.OK:
            with contextlib.suppress(ValueError):
                if isinstance(fields := json.loads(response.body), dict):
                    return fields
        raise read_refusal(*response) or self._wrong_server()

    def _wrong_server(self) -> HoldshortError:
        return HoldshortError(
            f"{self._url} does not answer as Holdshort's control API. Check HOLDSHORT_CONTROL_URL."
        )

    def _call(
        self,
        path: str,
        token: str | None = None,
        sent: Callable[[], None] | None = None,
        early: EarlyCall | None = None,
    ) -> Mapping[str, Any]:
        return self._read(self._send(path, token, sent, early))

    def _send(
        self,
        path: str,
        token: str | None = None,
        sent: Callable[[], None] | None = None,
        early: EarlyCall | None = None,
    ) -> _control.Response:
        """`early` is the same call, if it has been sent already. It counts as the first try."""

        def attempt(timeout: float) -> _control.Response:
            try:
                response = early.read(timeout) if early else None
                return response or _control.call(self._url, path, token, sent, timeout)
            finally:
                # A caller that does not wait for the commit does not wait out an outage either.
                if sent is not None:
                    sent()

        with self._connection_errors():
            return self._outages.call(attempt, self._retry_for)

    def _wait_until_ready(self) -> None:
        """Returns when a short outage is over, and raises the cause of a long one."""
        response = self._send("/readyz")
        if response.status != HTTPStatus.OK:
            raise read_refusal(*response) or self._wrong_server()

    def _info(self, *, fresh: bool = False, early: EarlyCall | None = None) -> Mapping[str, Any]:
        if fresh or self._cached_info is None:
            try:
                info = self._call("/v1/info", early=early)
            except Refused as error:
                raise self._wrong_server() from error
            if not {"audience", "authorize"} <= info.keys():
                raise self._wrong_server()
            self._cached_info = info
        return self._cached_info

    def _judges_tools(self, early: EarlyCall | None = None) -> bool:
        """Asks each time, because a reload can add the first rule for tools."""
        return bool(self._info(fresh=True, early=early)["authorize"])

    async def _ajudges_tools(self) -> bool:
        """Waking a thread takes longer than the call, so only a slow or failed call gets one."""
        if early := EarlyCall.send(self._url, "/v1/info"):
            await early.arrival()
            if early.succeeded():
                return self._judges_tools(early)
        return await _background.call(lambda: self._judges_tools(early))

    def _proxy_address(self) -> Address | None:
        if self._proxy is not None:
            return self._proxy
        control, bound = address(self._url), address(self._info()["proxy"])
        return control and bound and (control[0], bound[1])

    def _is_proxy(self, proxy_url: str | None) -> bool:
        return bool(proxy_url and address(proxy_url) == self._proxy_address())

    def _tunnels(self, url: SplitResult) -> bool:
        """Whether this sidecar would pass on a request's headers without seeing them."""
        return any(_covers(each, url) for each in self._info().get("tunnels", ()))

    def _sign(self, verdict: str, run: str, claims: Mapping[str, object]) -> str:
        if self._key_file is None:
            raise HoldshortError(
                "There is no key to sign with. Set HOLDSHORT_KEY_FILE, or start the program with "
                "`holdshort run --key FILE`."
            )
        own = {"iss": self._guardrail, "aud": self._info()["audience"]}
        return _signer.sign(
            self._key_file, self._ttl, {**claims, **own, "verdict": verdict, "run": run}
        )

    def _post_early(self, verdict: str, run: str, **claims: object) -> EarlyCall | None:
        """Sends a clearance if that needs no waiting. `_post` finishes it, or reports the fault."""
        if self._cached_info is not None:
            with contextlib.suppress(HoldshortError):
                token = self._sign(verdict, run, claims)
                return EarlyCall.send(self._url, "/v1/clearances", token)
        return None

    def _post(
        self,
        verdict: str,
        run: str,
        sent: Callable[[], None] | None = None,
        early: EarlyCall | None = None,
        **claims: object,
    ) -> None:
        """Signs and posts a clearance. Calls `sent` once it is sent, and waits for the commit."""
        token = early.token if early else self._sign(verdict, run, claims)
        try:
            answer = self._call("/v1/clearances", token, sent, early)
        except Refused as refusal:
            if refusal.code != "wrong_audience":
                raise
            self._info(fresh=True)
            answer = self._call("/v1/clearances", self._sign(verdict, run, claims), sent)
        if verdict == "start":
            # A reload can change what the sidecar tunnels, so each run learns that anew.
            self._cached_info = answer.get("info") or self._info(fresh=True)

    def _authorize(
        self, run: str, tool: str, args: Mapping[str, Any], timeout: float | None
    ) -> str:
        with self._connection_errors():
            response = _control.post_and_wait(
                self._url, *_authorize_request(run, tool, args, timeout)
            )
        return str(self._read(response)["receipt"])

    async def _aauthorize(
        self, run: str, tool: str, args: Mapping[str, Any], timeout: float | None
    ) -> str:
        with self._connection_errors():
            response = await _control.apost_and_wait(
                self._url, *_authorize_request(run, tool, args, timeout)
            )
        return str(self._read(response)["receipt"])


@functools.lru_cache(maxsize=1)
def _configured_by(*_variables: str | None) -> Sidecar:
    return Sidecar()


def default_sidecar() -> Sidecar:
    return _configured_by(*map(os.environ.get, _VARIABLES))
