"""An agent with a local tool, which knows nothing of Holdshort. It takes FRAMEWORK PROMPT..."""

import asyncio
import sys


def pay(to: str, amount: int) -> str:
    """Pays someone."""
    print("paid", to)
    return "Paid."


def langgraph():
    from langchain_openai import ChatOpenAI
    from langgraph.graph import START, MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    async def run(prompt, stream):
        model = ChatOpenAI(model="m", streaming=stream).bind_tools([pay])
        graph = StateGraph(MessagesState)
        graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
        graph.add_node("tools", ToolNode([pay]))
        graph.add_edge(START, "model").add_edge("tools", "model")
        graph.add_conditional_edges("model", tools_condition)
        await graph.compile().ainvoke({"messages": [("user", prompt)]})

    return run


def pydantic_ai():
    from pydantic_ai import Agent

    async def read(_context, events):
        async for _ in events:
            pass

    async def run(prompt, stream):
        agent = Agent("openai-chat:m", tools=[pay])
        await agent.run(prompt, event_stream_handler=read if stream else None)

    return run


async def main(framework, *prompts):
    run = {"langgraph": langgraph, "pydantic-ai": pydantic_ai}[framework]()
    for prompt in prompts:
        for stream in (False, True):
            try:
                await run(prompt, stream)
                print("finished")
            except Exception as error:
                print("stopped", repr(str(error)))


asyncio.run(main(*sys.argv[1:]))
