"""Identifies an agent's run to the Holdshort sidecar, and signs its guardrail's verdict.

This module needs no framework. The adapters are `holdshort.openai_agents` and
`holdshort.langchain`.
"""

from ._errors import HoldshortError, Refused, UnguardedWarning
from ._run import Run, current_run
from ._sidecar import Sidecar

__all__ = ["HoldshortError", "Refused", "Run", "Sidecar", "UnguardedWarning", "current_run"]
