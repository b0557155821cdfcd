"""Identifies an agent's run to the Holdshort sidecar, and signs its guardrail's verdict.

This module needs no framework. The adapters are `holdshort.openai_agents`, `holdshort.langchain`,
`holdshort.langgraph` and `holdshort.pydantic_ai`.
"""

from ._approvals import Approval, Notice, verify_notice
from ._budgets import Budget
from ._errors import GuardrailTripped, HoldshortError, InvalidNotice, Refused, UnguardedWarning
from ._run import Run, current_run
from ._sidecar import Sidecar
from ._turn import Turn

__all__ = [
    "Approval",
    "Budget",
    "GuardrailTripped",
    "HoldshortError",
    "InvalidNotice",
    "Notice",
    "Refused",
    "Run",
    "Sidecar",
    "Turn",
    "UnguardedWarning",
    "current_run",
    "verify_notice",
]
