"""A drop-in for the OpenAI Agents SDK's `Runner` that clears each run with the sidecar."""

from ._runner import Runner

__all__ = ["Runner"]
