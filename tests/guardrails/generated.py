"""Seeded model streams in each vendor's format, and what the vendor's own client makes of them."""

import itertools
import json

from guardrails.provider import MESSAGES, VENDORS

WORDS = ["open ", "sésame", "🛫", "\n\ndata: x", '"', "\\", "\r", "\u2028", "{", "}", " ", "rent"]


def prose(random):
    """Its first word is unlike that of any other text."""
    return f"{random.getrandbits(40):x} " + "".join(random.choices(WORDS, k=random.randrange(9)))


def arguments(random):
    value = {"memo": prose(random), "items": [{"n": random.randrange(99)}]}
    return json.dumps(random.choice([value, value, {}]), ensure_ascii=random.random() < 0.5)


def pieces(text, random):
    cuts = sorted({0, len(text), *random.choices(range(len(text) + 1), k=random.randrange(5))})
    return [text[start:end] for start, end in itertools.pairwise(cuts)]


def interleave(sequences, random):
    """Mixes the sequences, and keeps the order within each."""
    turns = [each for sequence in sequences for each in [iter(sequence)] * len(sequence)]
    random.shuffle(turns)
    return [next(turn) for turn in turns]


def on_the_wire(events, random):
    """The events as chunks that end anywhere, with any line ending, and with comments."""
    lines = []
    for event in events:
        lines += random.choice([[], [], [": thinking"], [": thinking", ""]])
        if isinstance(event, dict) and "type" in event:
            lines.append(f"event: {event['type']}")
        data = json.dumps(event, ensure_ascii=random.random() < 0.5)
        lines += [f"data:{random.choice(['', ' '])}{event if event == '[DONE]' else data}", ""]
    ending = random.choice(["\n", "\r\n", "\r"])
    return pieces("".join(line + ending for line in lines).encode(), random)


# Chat Completions

#: The ways in which servers other than OpenAI's number and label the fragments of tool calls.
DIALECTS = ["no index", "index 0", "from 1", "repeated name", "fresh ids", "no ids"]


def chat_calls(random, dialect):
    calls = []
    for index in range(random.randrange(4)):
        first = {"id": f"call_{index}", "type": "function"}
        name, fragments = random.choice(["pay", "look"]), pieces(arguments(random), random)
        entries = []
        for at, fragment in enumerate([""] * random.randrange(2) + fragments):
            entry = {"index": index, "function": {"arguments": fragment}}
            if at == 0 or dialect == "repeated name":
                entry |= first
                entry["function"]["name"] = name
            elif dialect == "fresh ids":
                entry["id"] = f"call_{index}_{at}"
            if dialect in ("index 0", "from 1"):
                entry["index"] = index + 1 if dialect == "from 1" else 0
            elif dialect == "no index":
                del entry["index"]
            entries.append(entry)
        if dialect == "no ids":
            function = {"name": name, "arguments": "".join(fragments)}
            entries = [{"id": "", "type": "function", "function": function}]
        calls.append([{"tool_calls": [entry]} for entry in entries])
    if dialect:
        return list(itertools.chain(*calls))
    # OpenAI begins the calls in order. Their later fragments may be mixed.
    return [call[0] for call in calls] + interleave([call[1:] for call in calls], random)


def chat(random, dialect=None):
    def chunk(index, delta, finish_reason=None):
        choice = {"index": index, "delta": delta, "finish_reason": finish_reason}
        if repeats_text and "content" in delta:
            choice["text"] = delta["content"]
        return VENDORS["chat"].envelope("chat.completion.chunk", choice)

    repeats_text, choices = random.random() < 0.3, range(random.choice([1, 1, 2]))
    empty = random.choice([{}, {"audio": {}}, {"function_call": None, "tool_calls": []}])
    streams = []
    for index in choices:
        fields = random.sample(["content", "refusal", "reasoning_content"], random.randint(1, 3))
        texts = [[{field: piece} for piece in pieces(prose(random), random)] for field in fields]
        deltas = interleave([*texts, chat_calls(random, dialect)], random)
        streams.append([chunk(index, delta) for delta in deltas] + [chunk(index, {}, "stop")])
    starts = [chunk(index, {"role": "assistant"} | empty) for index in choices]
    return [*starts, *interleave(streams, random), "[DONE]"]


def assemble_chat(client):
    with client.chat.completions.stream(model="m", messages=MESSAGES) as stream:
        messages = [choice.message for choice in stream.get_final_completion().choices]
    fields = ["content", "refusal", "reasoning_content"]
    texts = [getattr(message, field, None) for message in messages for field in fields]
    calls = [call for message in messages for call in message.tool_calls or []]
    return texts, [
        (call.id, None, call.function.name, json.loads(call.function.arguments)) for call in calls
    ]


# Responses


def responses(random):
    vendor, events, output = VENDORS["responses"], [], []

    def emit(kind, **fields):
        events.append({"type": f"response.{kind}", "output_index": len(output), **fields})

    for index in range(random.randint(1, 4)):
        if random.random() < 0.5:
            item = vendor.message() | {"id": f"msg_{index}", "content": []}
            emit("output_item.added", item=item | {"content": []})
            for at in range(random.randint(1, 2)):
                text, place = prose(random), {"item_id": item["id"], "content_index": at}
                emit("content_part.added", **place, part=vendor.part(""))
                for piece in pieces(text, random):
                    emit("output_text.delta", **place, delta=piece, logprobs=[])
                emit("output_text.done", **place, text=text, logprobs=[])
                emit("content_part.done", **place, part=vendor.part(text))
                item["content"].append(vendor.part(text))
        else:
            item = vendor.call(arguments(random)) | {"id": f"fc_{index}", "call_id": f"c{index}"}
            item |= random.choice([{}, {"namespace": "billing"}])
            emit("output_item.added", item=item | {"arguments": ""})
            for piece in pieces(item["arguments"], random):
                emit("function_call_arguments.delta", item_id=item["id"], delta=piece)
            emit("function_call_arguments.done", item_id=item["id"], arguments=item["arguments"])
        emit("output_item.done", item=item)
        output.append(item)
    response = vendor.whole("", "") | {"output": output}
    created = {"type": "response.created", "response": response | {"output": []}}
    return [created, *events, {"type": "response.completed", "response": response}]


def assemble_responses(client):
    with client.responses.stream(model="m", input="Hello.") as stream:
        snapshots = {
            (event.output_index, getattr(event, "content_index", 0)): event.snapshot
            for event in stream
            if event.type.endswith(".delta")
        }
        output = stream.get_final_response().output
    text = "".join(
        snapshot for (at, _), snapshot in snapshots.items() if output[at].type == "message"
    )
    return [text], [
        (item.call_id, item.namespace, item.name, json.loads(snapshots[at, 0]))
        for at, item in enumerate(output)
        if item.type == "function_call"
    ]


# Anthropic's Messages


def messages(random):
    events = [{"type": "message_start", "message": VENDORS["anthropic"].message()}]
    count, stop_reason = random.randint(1, 4), "end_turn"
    for index in range(count):
        kind = random.choice(["text", "thinking", "tool_use"])
        block, delta, field, text = {"type": kind, kind: ""}, f"{kind}_delta", kind, prose(random)
        if kind == "tool_use":
            block = {"type": kind, "id": f"t{index}", "name": "pay", "input": {}}
            block |= random.choice([{}, {"toolset_name": "billing"}])
            delta, field, text = "input_json_delta", "partial_json", arguments(random)
            if index == count - 1 and random.random() < 0.6:
                text, stop_reason = text[: random.randrange(1, len(text))], "max_tokens"
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        for piece in pieces(text, random):
            change = {"type": delta, field: piece}
            events.append({"type": "content_block_delta", "index": index, "delta": change})
            events += random.choice([[], [], [{"type": "ping"}]])
        if stop_reason == "end_turn" or random.random() < 0.3:
            events.append({"type": "content_block_stop", "index": index})
    delta = {"delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 9}}
    return [*events, {"type": "message_delta", **delta}, {"type": "message_stop"}]


def assemble_messages(client):
    with client.messages.stream(model="m", max_tokens=99, messages=MESSAGES) as stream:
        blocks = stream.get_final_message().content
    texts = [
        "".join(getattr(block, kind) for block in blocks if block.type == kind)
        for kind in ("text", "thinking")
    ]
    calls = [block for block in blocks if block.type == "tool_use"]
    return texts, [(call.id, call.toolset_name, call.name, call.input) for call in calls]


FORMATS = {
    "chat": (chat, assemble_chat),
    "responses": (responses, assemble_responses),
    "anthropic": (messages, assemble_messages),
}
