"""A capability for Pydantic AI's `Agent` that clears each run with the sidecar."""

from ._capability import Guardrail, HoldshortCapability

__all__ = ["Guardrail", "HoldshortCapability"]
