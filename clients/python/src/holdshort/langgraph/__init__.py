"""Clears each invocation of a LangGraph `StateGraph` with the sidecar."""

from .._graphs.invocations import Guardrail
from ._graph import protect

__all__ = ["Guardrail", "protect"]
