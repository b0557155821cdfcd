"""Middleware for LangChain's `create_agent` that clears each invocation with the sidecar."""

from ._guardrails import Guardrail, GuardrailTripped
from ._middleware import HoldshortMiddleware

__all__ = ["Guardrail", "GuardrailTripped", "HoldshortMiddleware"]
