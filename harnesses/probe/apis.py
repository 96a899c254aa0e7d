"""The four model APIs that hosts speak, reduced to what a scripted turn needs."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec import Struct

Json = dict[str, Any]
# Words, or a call's id, name and arguments.
Move = str | tuple[str, str, Any]
# The content type and the body.
Response = tuple[str, bytes]


class Api(Struct, frozen=True):
    endings: tuple[str, ...]
    # The id and text of each tool result in a request.
    results: Callable[[Json], Iterator[tuple[str, str]]]
    response: Callable[[str, Json, Move], Response]
    offers_tools: Callable[[Json], bool] = lambda request: bool(request.get("tools"))


def at(path: str) -> Api | None:
    return next((api for api in _APIS if path.endswith(api.endings)), None)


def as_json(value: Json) -> Response:
    return "application/json", json.dumps(value).encode()


def _stream(events: Iterable[Json], end: str = "") -> Response:
    text = ""
    for event in events:
        text += f"event: {event['type']}\n" if "type" in event else ""
        text += f"data: {json.dumps(event)}\n\n"
    return "text/event-stream", (text + end).encode()


def _text(content: Any) -> str:
    return "\n".join(part.get("text", "") for part in content) if isinstance(content, list) else content or ""


def _anthropic_results(request: Json) -> Iterator[tuple[str, str]]:
    for message in request["messages"]:
        for block in message["content"] if isinstance(message["content"], list) else ():
            if block["type"] == "tool_result":
                yield block["tool_use_id"], _text(block.get("content"))


def _anthropic_response(path: str, request: Json, move: Move) -> Response:
    block: Json
    if isinstance(move, str):
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": move}, "end_turn"
    else:
        block, stop = {"type": "tool_use", "id": move[0], "name": move[1], "input": {}}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(move[2])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{os.urandom(6).hex()}", "type": "message", "role": "assistant", "content": []}
    return _stream(
        [
            {"type": "message_start", "message": {**message, "model": request["model"], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
            {"type": "message_stop"},
        ]
    )


def _responses_results(request: Json) -> Iterator[tuple[str, str]]:
    for item in request["input"]:
        if item.get("type", "").endswith("_call_output"):
            yield item.get("call_id", ""), _text(item["output"])


def _responses_response(path: str, request: Json, move: Move) -> Response:
    item: Json
    if isinstance(move, str):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": move}]}
    else:
        call_id, name, arguments = move
        namespace, _, name = name.rpartition(".")
        item = {"call_id": call_id, "name": name} | ({"namespace": namespace} if namespace else {})
        if isinstance(arguments, str):
            item |= {"type": "custom_tool_call", "input": arguments}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(arguments)}
    response = {"id": f"resp_{os.urandom(6).hex()}"}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    return _stream(
        [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {**response, "usage": usage}},
        ]
    )


def _chat_results(request: Json) -> Iterator[tuple[str, str]]:
    for message in request["messages"]:
        if message["role"] == "tool":
            yield message.get("tool_call_id", ""), _text(message["content"])


def _chat_response(path: str, request: Json, move: Move) -> Response:
    message: Json = {"role": "assistant", "content": move if isinstance(move, str) else None}
    if not isinstance(move, str):
        function = {"name": move[1], "arguments": json.dumps(move[2])}
        message["tool_calls"] = [{"index": 0, "id": move[0], "type": "function", "function": function}]
    finish = "stop" if isinstance(move, str) else "tool_calls"

    def completion(kind: str, **choice: Any) -> Json:
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        head = {"id": "scripted", "object": kind, "created": 0, "model": request.get("model")}
        return head | {"choices": [{"index": 0, **choice}], "usage": usage}

    if not request.get("stream"):
        return as_json(completion("chat.completion", message=message, finish_reason=finish))
    chunks = [
        completion("chat.completion.chunk", delta=message, finish_reason=None),
        completion("chat.completion.chunk", delta={}, finish_reason=finish),
    ]
    return _stream(chunks, "data: [DONE]\n\n")


def _gemini_results(request: Json) -> Iterator[tuple[str, str]]:
    for turn in request["contents"]:
        for part in turn["parts"]:
            if found := part.get("functionResponse"):
                result = found["response"]
                # The host may put the tool's name before the id.
                call_id = found.get("id", "").rpartition("__")[2]
                yield call_id, result.get("output") or result.get("error") or json.dumps(result)


def _gemini_response(path: str, request: Json, move: Move) -> Response:
    part: Json
    if isinstance(move, str):
        part = {"text": move}
    else:
        part = {"functionCall": {"id": move[0], "name": move[1], "args": move[2]}}
    response = {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
    }
    return _stream([response]) if path.endswith(":streamGenerateContent") else as_json(response)


_APIS = (
    Api(("/v1/messages",), _anthropic_results, _anthropic_response),
    # In code mode the tools are described in the input, not listed.
    Api(("/responses",), _responses_results, _responses_response, lambda request: True),
    Api(("/chat/completions",), _chat_results, _chat_response),
    Api(
        (":generateContent", ":streamGenerateContent"),
        _gemini_results,
        _gemini_response,
        lambda request: any("functionDeclarations" in tool for tool in request.get("tools", ())),
    ),
)
