"""Middleware for LangChain's `create_agent` that clears each invocation with the sidecar."""

from .._errors import GuardrailTripped
from .._graphs.invocations import Guardrail
from ._middleware import HoldshortMiddleware

__all__ = ["Guardrail", "GuardrailTripped", "HoldshortMiddleware"]
