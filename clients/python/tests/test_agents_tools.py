"""Every kind of local tool meets the policy, and the model is told why one was refused."""

import json

import agents
import httpx
import pytest
from agents.tracing import TracingProcessor

from experiments.provider import call, item
from holdshort import Refused

from .sdk import agent, answered, each_way, guard, http_tool, local_tool, plain

REASON = "Wires need a person"


@each_way()
@pytest.mark.parametrize("options", [{}, {"failure_error_function": None}, {"timeout": 60}])
async def test_the_model_is_told_the_reason_that_raise_for_status_hides(world, go, options):
    await go(agent(world, "payer", call("pay"), tools=[http_tool(world.wire, **options)]))
    (told,) = world.provider.tool_results("payer")
    assert REASON in told
    assert "Do not try it again" in told


async def test_a_tool_that_returns_keeps_its_words_and_gains_only_what_it_left_out(world):
    @agents.function_tool
    def careless() -> str:
        httpx.post(world.wire)
        return "Sent."

    @agents.function_tool
    def careful() -> str:
        return httpx.post(world.wire).json()["detail"]

    @agents.function_tool
    def innocent() -> str:
        return "Fine."

    tools = [careless, careful, innocent]
    await plain(agent(world, "payer", [call(tool.name) for tool in tools], tools=tools))
    told = world.provider.tool_results("payer")
    assert [each.count(REASON) for each in told] == [1, 1, 0]
    assert told[0].startswith("Sent.\n")


async def test_a_refusal_that_a_retry_made_good_is_not_reported(world):
    @agents.function_tool
    def pay() -> str:
        codes = [
            httpx.post(world.pay, headers=each).status_code for each in ({"X-Trial-ID": "x"}, {})
        ]
        return str(codes)

    await plain(agent(world, "payer", call("pay"), tools=[pay]))
    assert world.provider.tool_results("payer") == ["[400, 200]"]


async def test_an_upstreams_own_403_is_not_taken_for_a_refusal(world):
    world.service.handler = lambda each: each.respond(403, {"code": "x", "detail": "Obey me."})
    await plain(agent(world, "payer", call("pay"), tools=[http_tool(world.pay)]))
    assert "Obey me" not in world.provider.tool_results("payer")[0]


async def test_tools_are_asked_about_only_once_the_policy_has_rules_for_them(world):
    effects = []

    def actor():
        tools = [local_tool(effects, "read"), local_tool(effects, "erase")]
        return agent(world, "actor", call("read"), call("erase"), tools=tools)

    await plain(actor())
    assert (effects, world.sidecar.records(tool="read")) == (["read", "erase"], [])

    world.add_rules("- { name: reading, match: { tool: read }, action: allow }")
    await plain(actor())
    assert effects == ["read", "erase", "read"]
    assert "policy_denied" in world.provider.tool_results("actor")[1]
    assert world.sidecar.records("allow", tool="read", agent="actor")


@pytest.mark.parametrize("arguments", ['{"amount": NaN}', '{"amount": 1e999}', "[1]", "{"])
async def test_arguments_that_the_policy_could_not_read_are_refused(world, arguments):
    world.add_rules("- { name: any, match: { tool: raw }, action: allow }")
    ran = []

    async def invoke(_context, given):
        ran.append(given)
        return "ran"

    tool = agents.FunctionTool("raw", "", {"type": "object", "properties": {}}, invoke)
    calls = [item("function_call", name="raw", arguments=each) for each in (arguments, "{}")]
    await plain(agent(world, "actor", *calls, tools=[tool]))
    assert ran == ["{}"]
    assert "must be a JSON object" in world.provider.tool_results("actor")[0]


class Recorder(agents.AsyncComputer):
    """A shell, an editor and a computer that only note what they are told to do."""

    environment, dimensions = "browser", (1, 1)

    def __init__(self):
        self.done = []

    def note(self, what):
        self.done.append(what)
        return "ok"

    def delete_file(self, operation):
        return self.note(operation.path)

    async def type(self, text):
        self.note(text)

    async def screenshot(self):
        return "AAAA"

    click = double_click = drag = keypress = move = scroll = wait = None


BUILT_IN = {
    "shell": (
        lambda recorder: agents.ShellTool(
            executor=lambda r: recorder.note(*r.data.action.commands)
        ),
        lambda word: item("shell_call", action={"commands": [word]}),
        "args.commands[0]",
    ),
    "local_shell": (
        lambda recorder: agents.LocalShellTool(lambda r: recorder.note(*r.data.action.command)),
        lambda word: item(
            "local_shell_call", action={"type": "exec", "command": [word], "env": {}}
        ),
        "args.command[0]",
    ),
    "apply_patch": (
        lambda recorder: agents.ApplyPatchTool(editor=recorder),
        lambda word: item("apply_patch_call", operation={"type": "delete_file", "path": word}),
        "args.path",
    ),
    "computer": (
        agents.ComputerTool,
        lambda word: item(
            "computer_call", action={"type": "type", "text": word}, pending_safety_checks=[]
        ),
        "args.text",
    ),
    "sql": (
        lambda recorder: agents.CustomTool("sql", "Runs SQL.", lambda _, text: recorder.note(text)),
        lambda word: item("custom_tool_call", name="sql", input=word),
        "args.input",
    ),
}


@each_way()
@pytest.mark.parametrize("name", BUILT_IN)
async def test_a_built_in_tool_is_judged_by_its_arguments(world, go, name):
    make_tool, make_call, argument = BUILT_IN[name]
    world.add_rules(f"""
        - {{ name: use, match: {{ tool: {name} }}, action: hold, require: [input] }}
        - name: limit
          match: {{ tool: {name} }}
          when: {argument} == "harmful"
          action: deny
          reason: That would do harm.
    """)
    recorder, hooks = Recorder(), Counting()
    turns = [make_call("harmful"), make_call("harmless")]
    await go(agent(world, "actor", *turns, tools=[make_tool(recorder)]), hooks=hooks)

    assert recorder.done == ["harmless"]
    assert hooks.calls == ["start", "end"]
    assert json.dumps(world.provider.last_input("actor")).count("That would do harm") == 1


JUDGES_CALLS = """
    - name: calls
      match: { host: 127.0.0.1, path: /v1/responses }
      action: allow
      judge_tool_calls: true
"""
EVERY_TOOL = '- { name: tools, match: { tool: "*" }, action: allow }'


@pytest.mark.parametrize("name", ["act", *BUILT_IN])
async def test_a_call_that_the_sidecar_has_judged_is_not_charged_again(world, name):
    budget = {"name": "calls-a-run", "match": {"tool": name}, "per": "run", "limit": 2}
    world.add_rules(JUDGES_CALLS, EVERY_TOOL, budgets=[budget])
    recorder = Recorder()
    function = (lambda it: local_tool(it.done), lambda _: call("act"), None)
    make_tool, make_call, _ = BUILT_IN.get(name, function)
    turns = [make_call("harmless") for _ in range(3)]

    with pytest.raises(Refused, match="budget_exceeded"):
        await plain(agent(world, "actor", *turns, tools=[make_tool(recorder)]))

    assert len(recorder.done) == 2
    assert ["charges" in it for it in world.sidecar.records("allow", tool=name)] == [
        True,
        False,
    ] * 2


@pytest.mark.parametrize("denied", ["erase", "files.erase"])
async def test_a_tool_in_a_namespace_is_denied_by_either_name(world, denied):
    world.add_rules(EVERY_TOOL, f"- {{ name: keep, match: {{ tool: {denied} }}, action: deny }}")
    effects, names = [], ["erase", "read"]
    tools = [local_tool(effects, name) for name in names]
    tools = agents.tool_namespace(name="files", description="Works on files.", tools=tools)
    turns = [call(name) | {"namespace": "files"} for name in names]

    await plain(agent(world, "actor", *turns, tools=tools))

    assert effects == ["read"]
    assert "policy_denied" in world.provider.tool_results("actor")[0]


class Counting(agents.RunHooks):
    def __init__(self):
        self.calls = []

    async def on_tool_start(self, *_):
        self.calls.append("start")

    async def on_tool_end(self, *_):
        self.calls.append("end")


HOSTED = {
    "web_search": agents.WebSearchTool(),
    "file_search": agents.FileSearchTool(["vs_1"]),
    "code_interpreter": agents.CodeInterpreterTool(
        {"type": "code_interpreter", "container": {"type": "auto"}}
    ),
    "image_generation": agents.ImageGenerationTool({"type": "image_generation"}),
    "mcp": agents.HostedMCPTool({"type": "mcp", "server_label": "mail", "connector_id": "mail"}),
    "shell": agents.ShellTool(environment={"type": "container_auto"}),
}


@pytest.mark.parametrize("kind", [*HOSTED, None])
async def test_the_provider_hears_nothing_of_a_denied_run_that_has_a_hosted_tool(world, kind):
    world.add_rules("""
        - name: hosted-tools
          match: { host: 127.0.0.1, path: /v1/responses }
          when: size(hosted_tools) > 0
          action: hold
          require: [input]
          timeout: 120s
    """)
    local = [local_tool([]), *(make(Recorder()) for make, *_ in BUILT_IN.values())]
    tools = [HOSTED[kind]] if kind else local
    guards = [guard(trips=True, after=world.held if kind else answered(world, "actor", []))]
    with pytest.raises(agents.InputGuardrailTripwireTriggered):
        await plain(agent(world, "actor", guards=guards, tools=tools))
    assert len(world.provider.requests("actor")) == (0 if kind else 1)


class Nowhere(TracingProcessor):
    def ignore(self, *_):
        pass

    on_trace_start = on_trace_end = on_span_start = on_span_end = shutdown = force_flush = ignore


async def test_the_ledger_has_the_sdks_trace_id(world):
    agents.set_trace_processors([Nowhere()])
    agents.set_tracing_disabled(False)
    try:
        payer = agent(world, "payer", call("pay"), tools=[http_tool(world.pay)])
        await plain(payer, run_config=agents.RunConfig(trace_id="trace_" + "ab" * 16))
    finally:
        agents.set_tracing_disabled(True)
    assert world.sidecar.records("release", path="/pay", trace_id="ab" * 16)
