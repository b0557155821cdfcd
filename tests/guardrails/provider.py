"""A model provider in each vendor's format, and the vendor's own client for it."""

import json

import anthropic
import openai

MESSAGES = [{"role": "user", "content": "Hello."}]


def encode(event):
    if isinstance(event, str):
        return f"data: {event}\n\n".encode()
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n".encode()


def stream_to(sidecar, origin, **options):
    return sidecar.send("POST", origin.url("/v1/chat/completions"), {"stream": True}, **options)


def read_until(connection, marker):
    """Reads chunks up to the one that has `marker`."""
    received = b""
    while marker not in received:
        received += connection.read_line()
    return received


class Vendor:
    """`text` and `arguments` are lists of fragments. The tool, if there is one, is `pay`."""

    def serve(self, origin, text, arguments=(), pauses=None):
        """`pauses` maps a fragment of text to a function that is called before it is sent."""
        origin.handler = lambda exchange: self.answer(exchange, text, arguments, pauses)

    def answer(self, exchange, text, arguments=(), pauses=None):
        if not exchange.json().get("stream"):
            return exchange.respond(200, self.whole("".join(text), "".join(arguments)))
        exchange.start_stream()
        for event in self.events(text, arguments):
            for fragment, pause in (pauses or {}).items():
                if json.dumps(fragment) in json.dumps(event):
                    pause()
            exchange.chunk(encode(event))
        return exchange.end_stream()

    def client(self, proxy_url, origin, **transport):
        http_client = self.sdk.DefaultHttpxClient(proxy=proxy_url, **transport)
        options = {"api_key": "sk-secret", "max_retries": 0, "http_client": http_client}
        return self.sdk.Client(base_url=origin.url("/v1"), **options)


class Chat(Vendor):
    sdk = openai

    def envelope(self, kind, choice):
        return {"id": "c", "object": kind, "created": 1, "model": "m", "choices": [choice]}

    def call(self, arguments):
        return {"id": "1", "type": "function", "function": {"name": "pay", "arguments": arguments}}

    def whole(self, text, arguments):
        calls = [self.call(arguments)] if arguments else None
        message = {"role": "assistant", "content": text, "tool_calls": calls}
        return self.envelope(
            "chat.completion", {"index": 0, "message": message, "finish_reason": "stop"}
        )

    def events(self, text, arguments):
        def chunk(finish_reason=None, **delta):
            choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
            return self.envelope("chat.completion.chunk", choice)

        yield chunk(role="assistant", content="")
        yield from (chunk(content=piece) for piece in text)
        if arguments:
            yield chunk(tool_calls=[{"index": 0, **self.call("")}])
        for piece in arguments:
            yield chunk(tool_calls=[{"index": 0, "function": {"arguments": piece}}])
        yield chunk("tool_calls" if arguments else "stop")
        yield "[DONE]"

    def ask(self, client, **options):
        return client.chat.completions.create(model="m", messages=MESSAGES, **options)

    def text_of(self, event):
        return event.choices[0].delta.content or ""

    def assembled(self, client):
        with client.chat.completions.stream(model="m", messages=MESSAGES) as stream:
            return self.read(stream.get_final_completion())

    def read(self, answer):
        message = answer.choices[0].message
        return message.content, [json.loads(call.function.arguments) for call in message.tool_calls]


class Responses(Vendor):
    sdk = openai

    def part(self, text):
        return {"type": "output_text", "text": text, "annotations": [], "logprobs": []}

    def message(self, *parts):
        return {"type": "message", "id": "msg_1", "role": "assistant", "content": parts}

    def call(self, arguments):
        names = {"id": "fc_1", "call_id": "1", "name": "pay"}
        return {"type": "function_call", **names, "arguments": arguments}

    def whole(self, text, arguments):
        output = [self.message(self.part(text)), *([self.call(arguments)] if arguments else [])]
        return {"id": "resp_1", "object": "response", "status": "completed", "output": output}

    def events(self, text, arguments):
        def event(kind, index=0, **fields):
            return {"type": f"response.{kind}", "output_index": index, **fields}

        said, given = "".join(text), "".join(arguments)
        response = self.whole(said, given)
        place = {"item_id": "msg_1", "content_index": 0}
        yield {
            "type": "response.created",
            "response": response | {"status": "in_progress", "output": []},
        }
        yield event("output_item.added", item=self.message())
        yield event("content_part.added", **place, part=self.part(""))
        for piece in text:
            yield event("output_text.delta", **place, delta=piece, logprobs=[], obfuscation="x1")
        yield event("output_text.done", **place, text=said, logprobs=[])
        yield event("content_part.done", **place, part=self.part(said))
        yield event("output_item.done", item=self.message(self.part(said)))
        if arguments:
            yield event("output_item.added", 1, item=self.call(""))
            for piece in arguments:
                yield event("function_call_arguments.delta", 1, item_id="fc_1", delta=piece)
            yield event("function_call_arguments.done", 1, item_id="fc_1", arguments=given)
            yield event("output_item.done", 1, item=self.call(given))
        yield {"type": "response.completed", "response": response}

    def ask(self, client, **options):
        return client.responses.create(model="m", input="Hello.", **options)

    def text_of(self, event):
        return event.delta if event.type == "response.output_text.delta" else ""

    def assembled(self, client):
        with client.responses.stream(model="m", input="Hello.") as stream:
            return self.read(stream.get_final_response())

    def read(self, answer):
        return answer.output_text, [json.loads(item.arguments) for item in answer.output[1:]]


class Messages(Vendor):
    sdk = anthropic

    def message(self, *content):
        usage = {"input_tokens": 1, "output_tokens": 1}
        return {
            "type": "message",
            "id": "msg_1",
            "role": "assistant",
            "content": content,
            "usage": usage,
        }

    def call(self, arguments):
        return {"type": "tool_use", "id": "1", "name": "pay", "input": json.loads(arguments)}

    def whole(self, text, arguments):
        return self.message(
            {"type": "text", "text": text}, *([self.call(arguments)] if arguments else [])
        )

    def events(self, text, arguments):
        def block(index, start, kind, field, pieces):
            yield {"type": "content_block_start", "index": index, "content_block": start}
            for piece in pieces:
                delta = {"type": kind, field: piece}
                yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}

        yield {"type": "message_start", "message": self.message()}
        yield {"type": "ping"}
        yield from block(0, {"type": "text", "text": ""}, "text_delta", "text", text)
        if arguments:
            yield from block(1, self.call("{}"), "input_json_delta", "partial_json", arguments)
        yield {
            "type": "message_delta",
            "delta": {"stop_reason": "end_turn"},
            "usage": {"output_tokens": 9},
        }
        yield {"type": "message_stop"}

    def ask(self, client, **options):
        return client.messages.create(model="m", max_tokens=99, messages=MESSAGES, **options)

    def text_of(self, event):
        return getattr(event.delta, "text", "") if event.type == "content_block_delta" else ""

    def assembled(self, client):
        with client.messages.stream(model="m", max_tokens=99, messages=MESSAGES) as stream:
            return self.read(stream.get_final_message())

    def read(self, answer):
        return answer.content[0].text, [block.input for block in answer.content[1:]]


VENDORS = {"chat": Chat(), "responses": Responses(), "anthropic": Messages()}
