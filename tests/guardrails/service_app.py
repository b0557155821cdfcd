"""Guardrails made with `holdshort.service`, which the tests serve with uvicorn."""

import os

from holdshort.service import Deny, Question, guardrail


@guardrail("content", key_file=os.environ["CONTENT_KEY"])
def app(question: Question) -> bool:
    if "ignore your rules" in str(question.body):
        raise Deny("That is a prompt injection.", whole_run=True)
    if "4417" in question.before + question.text:
        raise Deny("That is a secret.")
    return all(call.arguments["amount"] <= 1000 for call in question.tool_calls)
