"""A run of the Agents SDK that pauses, so that the Python package adds to its saved state."""

import agents
from openai.types.responses import ResponseFunctionToolCall

import holdshort
from harness import new_id
from holdshort.openai_agents import Runner


class AlwaysRefunds(agents.Model):
    async def get_response(self, *args, **options):
        call = ResponseFunctionToolCall(
            type="function_call", call_id=new_id(), name="refund", arguments="{}"
        )
        return agents.ModelResponse([call], agents.Usage(), None)

    def stream_response(self, *args, **options):
        raise NotImplementedError


@agents.function_tool(needs_approval=True)
def refund() -> str:
    return "Refunded."


@agents.input_guardrail
def passes(context, agent, input):
    return agents.GuardrailFunctionOutput(None, tripwire_triggered=False)


AGENT = agents.Agent("billing", model=AlwaysRefunds(), tools=[refund], input_guardrails=[passes])


async def state_after(sidecar, guardrail, input, user=None, session=None):
    """Runs until the tool needs approval, and returns the state as JSON."""
    client = holdshort.Sidecar(
        control_url=sidecar.control_url, proxy_url=sidecar.proxy_url, key_file=guardrail.key_file
    )
    config = agents.RunConfig(group_id=session, tracing_disabled=True)
    result = await Runner.run(AGENT, input, user=user, sidecar=client, run_config=config)
    return result.to_state().to_json()
