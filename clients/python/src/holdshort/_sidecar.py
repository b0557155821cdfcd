"""Where the sidecar is, and the calls to its control API."""

from __future__ import annotations

import contextlib
import fnmatch
import functools
import json
import os
from collections.abc import Callable, Iterator, Mapping
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

from . import _control, _signer
from ._errors import HoldshortError, Refused, read_refusal

_VARIABLES = ("HOLDSHORT_CONTROL_URL", "HOLDSHORT_KEY_FILE", "HOLDSHORT_PROXY_URL")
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
        self._cached_info: Mapping[str, Any] | None = None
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
        self, path: str, token: str | None = None, sent: Callable[[], None] | None = None
    ) -> Mapping[str, Any]:
        with self._connection_errors():
            return self._read(_control.call(self._url, path, token, sent))

    def _info(self, *, fresh: bool = False) -> Mapping[str, Any]:
        if fresh or self._cached_info is None:
            try:
                info = self._call("/v1/info")
            except Refused as error:
                raise self._wrong_server() from error
            if not {"audience", "authorize"} <= info.keys():
                raise self._wrong_server()
            self._cached_info = info
        return self._cached_info

    def _judges_tools(self) -> bool:
        """Asks each time, because a reload can add the first rule for tools."""
        return bool(self._info(fresh=True)["authorize"])

    def _intercepts(self, proxy_url: str, url: SplitResult) -> bool:
        """Whether this sidecar would see, and remove, the headers of a request sent this way."""
        info = self._info()
        own = self._proxy
        if own is None and (control := address(self._url)) and (bound := address(info["proxy"])):
            own = (control[0], bound[1])
        tunnels = info.get("tunnels", ())
        return address(proxy_url) == own and not any(_covers(each, url) for each in tunnels)

    def _post(
        self, verdict: str, run: str, sent: Callable[[], None] | None = None, **claims: object
    ) -> None:
        """Signs and posts a clearance. Calls `sent` once it is sent, and waits for the commit."""
        if self._key_file is None:
            raise HoldshortError(
                "There is no key to sign with. Set HOLDSHORT_KEY_FILE, or start the program with "
                "`holdshort run --key FILE`."
            )
        claims |= {"iss": self._guardrail, "verdict": verdict, "run": run}
        for fresh in (False, True):
            claims["aud"] = self._info(fresh=fresh)["audience"]
            token = _signer.sign(self._key_file, self._ttl, claims)
            try:
                self._call("/v1/clearances", token, sent)
            except Refused as refusal:
                if refusal.code != "wrong_audience" or fresh:
                    raise
            else:
                return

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
