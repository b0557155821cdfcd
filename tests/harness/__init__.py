"""The parts that every black-box suite shares: the real binary, and real peers on each side."""

from .binary import binary, clean_environment, holdshort
from .certificates import Authority
from .client import Connection, Response
from .guardrail import Guardrail, new_id
from .origin import Exchange, Origin
from .ports import ReservedPort
from .sidecar import DEFAULT_RULES, Sidecar, policy
from .waiting import TIMEOUT, Journal, background, eventually

__all__ = [
    "DEFAULT_RULES",
    "TIMEOUT",
    "Authority",
    "Connection",
    "Exchange",
    "Guardrail",
    "Journal",
    "Origin",
    "ReservedPort",
    "Response",
    "Sidecar",
    "background",
    "binary",
    "clean_environment",
    "eventually",
    "holdshort",
    "new_id",
    "policy",
]
