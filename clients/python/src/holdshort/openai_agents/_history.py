"""Edits a model's input: removes another model's reasoning, and adds notes about refusals."""

from __future__ import annotations

import json
from typing import Any

from agents import Agent, RunConfig

Item = dict[str, Any]

# The API ties each item that has an id to the reasoning before it. These stand alone without one.
_FREESTANDING = {"message", "function_call", "custom_tool_call", "shell_call", "apply_patch_call"}


def _model(agent: Agent[Any]) -> object:
    return getattr(agent.model, "model", agent.model)


def _identity(reasoning: Item) -> str:
    """Item ids are not usable: they can be omitted, and Chat Completions reuses one for all."""
    return json.dumps(reasoning, sort_keys=True, default=str)


def _is_reasoning(item: Item) -> bool:
    return item.get("type") == "reasoning" or str(item.get("id")).startswith("rs_")


def _from_model(item: Item) -> bool:
    if "role" in item:
        return bool(item["role"] == "assistant")
    return not str(item.get("type")).endswith(("_output", "_response"))


class History:
    def __init__(self) -> None:
        self._changed_model = False
        self._foreign_reasoning: set[str] = set()
        self._notes: dict[str, str] = {}

    def handed_off(self, source: Agent[Any], target: Agent[Any], config: RunConfig) -> None:
        self._changed_model |= config.model is None and _model(source) != _model(target)

    def explain(self, call_id: str, note: str) -> None:
        """Adds a note for the model about a call whose result cannot contain text."""
        self._notes[call_id] = note

    def for_model(self, items: list[Any]) -> list[Any]:
        if self._changed_model:
            self._changed_model = False
            self._foreign_reasoning.update(_identity(item) for item in items if _is_reasoning(item))
        if self._foreign_reasoning:
            items = self._without_foreign_reasoning(items)
        return self._with_notes(items) if self._notes else items

    def _without_foreign_reasoning(self, items: list[Item]) -> list[Item]:
        kept: list[Item] = []
        dropped: set[object] = set()
        dependent = False
        for item in items:
            if _is_reasoning(item):
                dependent = _identity(item) in self._foreign_reasoning
                if not dependent:
                    kept.append(item)
            elif not _from_model(item):
                dependent = False
                if dropped.isdisjoint([item.get("call_id"), item.get("approval_request_id")]):
                    kept.append(item)
            elif not dependent:
                kept.append(item)
            elif item.get("type", "message") in _FREESTANDING:
                kept.append({key: value for key, value in item.items() if key != "id"})
            else:
                dropped.update(filter(None, [item.get("call_id"), item.get("id")]))
        return kept

    def _with_notes(self, items: list[Item]) -> list[Item]:
        noted: list[Item] = []
        for item in items:
            noted.append(item)
            if not _from_model(item) and (note := self._notes.get(item.get("call_id", ""))):
                noted.append({"role": "developer", "content": note})
        return noted
