"""Notices HTTP that would not go through the sidecar, which no rule could then judge."""

from __future__ import annotations

import fnmatch
import urllib.request
from collections.abc import Iterator
from urllib.parse import SplitResult

from ._errors import HoldshortError, Refused, warn_once
from ._sidecar import Sidecar, address

_EXEMPT = "If a host needs no policy, list it in HOLDSHORT_DIRECT_HOSTS."


def _is_direct(sidecar: Sidecar, host: str) -> bool:
    """Whether the application has said that `host` may be reached without the sidecar."""
    host = host.lower().removesuffix(".")
    return any(fnmatch.fnmatchcase(host, pattern) for pattern in sidecar._direct_hosts)


def _host_of(entry: str) -> str:
    """The host pattern that an entry of NO_PROXY stands for."""
    if entry.startswith("["):
        return entry[1:].partition("]")[0]
    host = entry.partition(":")[0] if entry.count(":") == 1 else entry
    return f"*{host}" if host.startswith(".") else host


def _gaps(sidecar: Sidecar) -> Iterator[str]:
    proxies = urllib.request.getproxies()
    for scheme in ("http", "https"):
        proxy, name = proxies.get(scheme) or proxies.get("all"), f"{scheme.upper()}_PROXY"
        if not proxy:
            yield f"{name} is not set"
        elif not sidecar._is_proxy(proxy):
            # The URL itself may contain a password.
            other = address(proxy)
            yield f"{name} names {f'{other[0]}:{other[1]}' if other else 'another proxy'}"
    entries = proxies.get("no", "").replace(",", " ").split()
    if skipped := [each for each in entries if not _is_direct(sidecar, _host_of(each))]:
        yield f"NO_PROXY exempts {', '.join(skipped)}"


def would_refuse(sidecar: Sidecar) -> bool:
    return sidecar._strict and any(_gaps(sidecar))


def check_environment(sidecar: Sidecar) -> None:
    """Warns, or under `strict` raises, unless the proxy variables send all HTTP to the sidecar."""
    gaps = list(_gaps(sidecar))
    if not gaps:
        return
    proxy = ":".join(map(str, sidecar._proxy_address() or ()))
    message = (
        f"This process's HTTP can bypass the Holdshort sidecar at {proxy}: {'; '.join(gaps)}. "
        "Start the program with `holdshort run`, or point HTTP_PROXY and HTTPS_PROXY at the "
        f"sidecar and empty NO_PROXY. {_EXEMPT}"
    )
    if sidecar._strict:
        raise HoldshortError(message)
    warn_once(f"{message} HOLDSHORT_STRICT=1 makes this an error.")


def check_request(sidecar: Sidecar, url: SplitResult) -> Refused | None:
    """Warns of a run's request that is not sent to the sidecar, or under `strict` refuses it."""
    host = url.hostname or ""
    if _is_direct(sidecar, host):
        return None
    warn_once(
        f"A run's request to {host} does not use the Holdshort sidecar as its proxy, so "
        f"{'it was refused' if sidecar._strict else 'the policy may never see it'}. Check the "
        "proxy variables, and that the client reads them (aiohttp needs trust_env=True). "
        f"{_EXEMPT}"
    )
    if not sidecar._strict:
        return None
    return Refused(
        "not_proxied",
        f"The request to {host} would have bypassed the sidecar, so it was not sent. The "
        "application's proxy settings are wrong.",
    )
