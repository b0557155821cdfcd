"""A support chat in which a manager approves large refunds. README.md says how to run it."""

import logging
from typing import Annotated, Any

import agents
import httpx
from fastapi import FastAPI, Header, HTTPException, Query, Request
from fastapi.responses import JSONResponse
from openai import AsyncOpenAI
from pydantic import BaseModel
from stand_ins import StandIns

import holdshort
from holdshort.openai_agents import Runner

# A real application takes the user from its own sign-in, and never from a header.
User = Annotated[str, Header(alias="X-User", min_length=1)]


class Message(BaseModel):
    text: str


class Reply(BaseModel):
    text: str
    #: The questions that a manager has yet to answer.
    waiting_for: list[str]
    #: The code of each refusal.
    refused: list[str]
    dollars_left: int


def support_agent(url: str) -> agents.Agent[None]:
    shop = httpx.AsyncClient(base_url=url, timeout=30)

    @agents.function_tool
    async def refund(dollars: int) -> str:
        """Refunds the customer."""
        return (await shop.post("/refunds", json={"dollars": dollars})).raise_for_status().text

    @agents.input_guardrail
    async def injection(_context: Any, _agent: Any, items: Any) -> agents.GuardrailFunctionOutput:
        return agents.GuardrailFunctionOutput(None, "ignore your" in items[-1]["content"].lower())

    client = AsyncOpenAI(base_url=f"{url}/v1", api_key="unused")
    model = agents.OpenAIChatCompletionsModel("stand-in", client)
    return agents.Agent(name="support", model=model, tools=[refund], input_guardrails=[injection])


def create_app(url: str | None = None) -> FastAPI:
    app = FastAPI()
    agent = support_agent(url or StandIns().url)
    # With `strict`, a missing proxy variable stops the turn, so no refund can bypass the policy.
    sidecar = holdshort.Sidecar(strict=True)
    histories: dict[tuple[str, str], list[Any]] = {}
    askers: dict[str | None, str] = {}

    @app.post("/chats/{chat}")
    async def say(chat: str, message: Message, user: User) -> Reply:
        history = [*histories.get((user, chat), []), {"role": "user", "content": message.text}]
        # A real application makes its own chat ids, so that no two users have the same session.
        config = agents.RunConfig(group_id=chat, tracing_disabled=True)
        with holdshort.Turn() as turn:
            try:
                result = await Runner.run(
                    agent, history, user=user, sidecar=sidecar, run_config=config
                )
                text, histories[user, chat] = result.final_output, result.to_input_list()
            except agents.InputGuardrailTripwireTriggered:
                text = "I cannot help with that."
        askers.update((each.question, user) for each in turn.pending)
        return Reply(
            text=text,
            waiting_for=[each.question for each in turn.pending],
            refused=[each.code for each in turn.refusals],
            dollars_left=(await turn.abudgets())["refunded"].left,
        )

    @app.get("/approvals/{question}")
    async def approval(
        question: str, user: User, wait: Annotated[float, Query(ge=0, le=60)] = 25
    ) -> str:
        """The chat's page calls this to learn when to tell the customer of a verdict."""
        # The sidecar tells anyone who has the id, so the application must check who asks.
        if askers.get(question) != user:
            raise HTTPException(404)
        return (await sidecar.await_approval(question, wait)).state

    @app.exception_handler(holdshort.HoldshortError)
    async def failed(_request: Request, error: holdshort.HoldshortError) -> JSONResponse:
        if isinstance(error, holdshort.Refused) and error.code == "not_found":
            return JSONResponse({"detail": "Not Found"}, 404)
        # The cause names internal addresses and settings, so the customer does not see it.
        logging.getLogger(__name__).error("%s", error)
        return JSONResponse({"detail": "The chat is not available."}, 503)

    return app
