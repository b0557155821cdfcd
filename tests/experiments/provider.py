"""A model provider that speaks OpenAI's Responses API, plain and streamed, from a script."""

import itertools
import json

_numbers = itertools.count()


def say(text):
    return {
        "type": "message",
        "id": f"msg_{next(_numbers)}",
        "role": "assistant",
        "status": "completed",
        "content": [{"type": "output_text", "text": text, "annotations": []}],
    }


def item(kind, **fields):
    """A call of any kind of tool."""
    number = next(_numbers)
    ids = {"id": f"fc_{number}", "call_id": f"call_{number}"}
    return {"type": kind, **ids, "status": "completed", **fields}


def call(tool, **arguments):
    return item("function_call", name=tool, arguments=json.dumps(arguments))


def reasoning():
    return {"type": "reasoning", "id": f"rs_{next(_numbers)}", "summary": []}


def response(model, output):
    usage = {
        "input_tokens": 1,
        "output_tokens": 1,
        "total_tokens": 2,
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens_details": {"reasoning_tokens": 0},
    }
    return {
        "id": f"resp_{next(_numbers)}",
        "object": "response",
        "created_at": 0,
        "status": "completed",
        "model": model,
        "output": output,
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "usage": usage,
    }


def _events(whole):
    yield {"type": "response.created", "response": {**whole, "output": []}}
    for index, each in enumerate(whole["output"]):
        place = {"output_index": index, "item_id": each["id"]}
        empty = {"message": {"content": []}, "function_call": {"arguments": ""}}.get(each["type"])
        yield {"type": "response.output_item.added", "item": each | (empty or {}), **place}
        if each["type"] == "message":
            text = {"delta": each["content"][0]["text"], "content_index": 0, "logprobs": []}
            yield {"type": "response.output_text.delta", **text, **place}
        elif each["type"] == "function_call":
            delta = each["arguments"]
            yield {"type": "response.function_call_arguments.delta", "delta": delta, **place}
        yield {"type": "response.output_item.done", "item": each, **place}
    yield {"type": "response.completed", "response": whole}


def answer(exchange, output):
    request = exchange.json()
    whole = response(request["model"], output)
    if not request.get("stream"):
        exchange.respond(200, whole)
        return
    exchange.start_stream()
    for number, event in enumerate(_events(whole)):
        data = json.dumps({**event, "sequence_number": number})
        exchange.chunk(f"event: {event['type']}\ndata: {data}\n\n".encode())
    exchange.end_stream()


class Provider:
    """Serves on a harness `Origin`. Each model gives its scripted turns, and then says "done"."""

    def __init__(self, origin):
        self.origin = origin
        self.url = origin.url("/v1")
        self._turns = {}
        origin.route("/v1/responses", self._answer)

    def script(self, model, *turns):
        """A turn is an output item or a list of them. Returns the model's name."""
        self._turns[model] = [turn if isinstance(turn, list) else [turn] for turn in turns]
        return model

    def _answer(self, exchange):
        turns = self._turns.get(exchange.json()["model"])
        answer(exchange, turns.pop(0) if turns else [say("done")])

    def requests(self, model):
        return [each for each in self.origin.requests if each.json()["model"] == model]

    def last_input(self, model):
        return self.requests(model)[-1].json()["input"]

    def tool_results(self, model):
        """What the model was last shown of its tools' results, as text."""
        outputs = [each.get("output") for each in self.last_input(model)]
        return [each if isinstance(each, str) else json.dumps(each) for each in outputs if each]
