"""What is left of a budget."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ._control import read_time


@dataclass(frozen=True, kw_only=True)
class Budget:
    """One caller's allowance in one of the policy's budgets."""

    name: str
    #: Who has an allowance of their own, such as each "user" or each "session".
    per: str
    limit: int
    used: int
    left: int
    #: When the oldest charge stops counting, if the budget has a window.
    resets: datetime | None = None


def read_budgets(answer: Mapping[str, Any]) -> dict[str, Budget]:
    return {
        each["name"]: Budget(
            **{name: each[name] for name in ("name", "per", "limit", "used", "left")},
            resets=read_time(each.get("resets")),
        )
        for each in answer["budgets"]
    }
