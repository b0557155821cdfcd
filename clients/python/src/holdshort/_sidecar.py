"""Where the sidecar is, and the calls to its control API."""

from __future__ import annotations

import contextlib
import fnmatch
import functools
import json
import os
import ssl
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import httpx

from . import _signer
from ._errors import HoldshortError, Refused, read_refusal

_VARIABLES = ("HOLDSHORT_CONTROL_URL", "HOLDSHORT_KEY_FILE", "HOLDSHORT_PROXY_URL")
_DEFAULT_CONTROL_URL = "http://127.0.0.1:7401"
_TIMEOUT = httpx.Timeout(10.0)
# The policy bounds a hold, so waiting for its end needs no timeout here.
_HOLD_TIMEOUT = httpx.Timeout(10.0, read=None)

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


@functools.cache
def _trust(scheme: str) -> ssl.SSLContext:
    """Loading the roots takes longer than a clearance, and plain HTTP never uses them."""
    if scheme == "https":
        return ssl.create_default_context()
    return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


@functools.lru_cache(maxsize=2)
def _connections(scheme: str, _process: int) -> httpx.HTTPTransport:
    """A bare transport ignores the proxy variables, which point at the sidecar itself."""
    return httpx.HTTPTransport(verify=_trust(scheme), limits=httpx.Limits(keepalive_expiry=5))


class Sidecar:
    """A sidecar, and the guardrail that this process signs as.

    `control_url`, `key_file` and `proxy_url` default to `HOLDSHORT_CONTROL_URL`,
    `HOLDSHORT_KEY_FILE` and `HOLDSHORT_PROXY_URL`. An allow lasts for `ttl` seconds.
    """

    def __init__(
        self,
        control_url: str | None = None,
        *,
        key_file: str | os.PathLike[str] | None = None,
        guardrail: str = "input",
        proxy_url: str | None = None,
        ttl: float = 300,
    ) -> None:
        control, key, proxy = (os.environ.get(name, "").strip() for name in _VARIABLES)
        url = control_url or control or _DEFAULT_CONTROL_URL
        key_file, proxy_url = key_file or key, proxy_url or proxy
        self._url = (url if "://" in url else f"http://{url}").rstrip("/")
        self._key_file = Path(key_file).expanduser().absolute() if key_file else None
        self._guardrail = guardrail
        self._proxy = address(proxy_url) if proxy_url else None
        self._ttl = ttl
        self._known: Mapping[str, Any] | None = None
        if address(self._url) is None or (proxy_url and self._proxy is None):
            raise HoldshortError(
                f"The control and proxy URLs must look like {_DEFAULT_CONTROL_URL}. "
                "Check HOLDSHORT_CONTROL_URL and HOLDSHORT_PROXY_URL."
            )
        if not ttl >= 1:
            raise ValueError("ttl must be at least one second")

    def __repr__(self) -> str:
        return f"Sidecar({self._url!r}, guardrail={self._guardrail!r})"

    @contextlib.contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (httpx.TransportError, httpx.InvalidURL) as error:
            raise HoldshortError(
                f"Cannot reach the Holdshort sidecar at {self._url}: {error!r}. Start the program "
                "with `holdshort run`, or set HOLDSHORT_CONTROL_URL to the control API."
            ) from error

    def _request(
        self, path: str, body: str | None, timeout: httpx.Timeout, headers: Mapping[str, str]
    ) -> httpx.Request:
        return httpx.Request(
            "GET" if body is None else "POST",
            self._url + path,
            content=body,
            headers=headers,
            extensions={"timeout": timeout.as_dict()},
        )

    def _send(self, request: httpx.Request) -> httpx.Response:
        response = _connections(request.url.scheme, os.getpid()).handle_request(request)
        response.read()
        return response

    def _answer(self, response: httpx.Response) -> Mapping[str, Any]:
        if response.status_code == httpx.codes.OK:
            with contextlib.suppress(ValueError):
                if isinstance(answer := response.json(), dict):
                    return answer
        receipt = response.headers.get("Holdshort-Receipt")
        raise read_refusal(response.status_code, response.content, receipt) or self._stranger()

    def _stranger(self) -> HoldshortError:
        return HoldshortError(
            f"{self._url} does not answer as Holdshort's control API. Check HOLDSHORT_CONTROL_URL."
        )

    def _call(self, path: str, token: str | None = None) -> Mapping[str, Any]:
        """Makes a call that is safe to repeat, as it must be if a kept connection was stale."""
        with self._reaching():
            request = self._request(path, token, _TIMEOUT, {"Content-Type": "application/jwt"})
            try:
                response = self._send(request)
            except (httpx.RemoteProtocolError, httpx.ReadError, httpx.WriteError):
                response = self._send(request)
        return self._answer(response)

    def _info(self, *, fresh: bool = False) -> Mapping[str, Any]:
        if fresh or self._known is None:
            try:
                info = self._call("/v1/info")
            except Refused as error:
                raise self._stranger() from error
            if not {"audience", "authorize"} <= info.keys():
                raise self._stranger()
            self._known = info
        return self._known

    def _judges_tools(self) -> bool:
        """Asked afresh each time, because a reload can add the first rule for tools."""
        return bool(self._info(fresh=True)["authorize"])

    def _reads(self, proxy_url: str, url: SplitResult) -> bool:
        """Whether this sidecar reads, and so strips, the headers of a request sent this way."""
        info = self._info()
        own = self._proxy
        if own is None and (control := address(self._url)) and (bound := address(info["proxy"])):
            own = (control[0], bound[1])
        tunnels = info.get("tunnels", ())
        return address(proxy_url) == own and not any(_covers(each, url) for each in tunnels)

    def _post(self, verdict: str, run: str, **claims: object) -> None:
        """Signs a clearance, and returns once it is on the sidecar's disk."""
        if self._key_file is None:
            raise HoldshortError(
                "There is no key to sign with. Set HOLDSHORT_KEY_FILE, or start the program with "
                "`holdshort run --key FILE`."
            )
        claims |= {"iss": self._guardrail, "verdict": verdict, "run": run}
        for fresh in (False, True):
            claims["aud"] = self._info(fresh=fresh)["audience"]
            try:
                self._call("/v1/clearances", _signer.sign(self._key_file, self._ttl, claims))
            except Refused as refusal:
                if refusal.code != "wrong_audience" or fresh:
                    raise
            else:
                return

    def _authorization(
        self, run: str, tool: str, args: Mapping[str, Any], timeout: float | None
    ) -> httpx.Request:
        headers = {"Content-Type": "application/json"}
        if timeout is not None:
            headers["Holdshort-Timeout"] = f"{timeout:.3f}"
        body = json.dumps({"run": run, "tool": tool, "args": dict(args)}, allow_nan=False)
        return self._request("/v1/authorize", body, _HOLD_TIMEOUT, headers)

    def _authorize(
        self, run: str, tool: str, args: Mapping[str, Any], timeout: float | None
    ) -> str:
        with self._reaching():
            response = self._send(self._authorization(run, tool, args, timeout))
        return str(self._answer(response)["receipt"])

    async def _aauthorize(
        self, run: str, tool: str, args: Mapping[str, Any], timeout: float | None
    ) -> str:
        """A hold can be long, so it takes no thread, and cancelling it closes its connection."""
        with self._reaching():
            request = self._authorization(run, tool, args, timeout)
            async with httpx.AsyncHTTPTransport(verify=_trust(request.url.scheme)) as transport:
                response = await transport.handle_async_request(request)
                await response.aread()
        return str(self._answer(response)["receipt"])


@functools.lru_cache(maxsize=1)
def _configured_by(*_variables: str | None) -> Sidecar:
    return Sidecar()


def default_sidecar() -> Sidecar:
    return _configured_by(*map(os.environ.get, _VARIABLES))
