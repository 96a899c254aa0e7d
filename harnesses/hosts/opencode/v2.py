"""Reads the events and messages of OpenCode 2."""

import re
from collections.abc import Iterator

from harnesses.hosts.opencode.truncation import without_notice
from harnesses.reading import Payload, Reading
from harnesses.reading.members import objects, optional, required, text
from harnesses.reading.texts import block_text, local_path, result_text, split_pasted, without_line_numbers
from sentinel_core.event import Turn

# Where these tools keep the copy of their output that a script reads. The rest is bookkeeping or an echo.
_SCRIPT_COPY = {
    **dict.fromkeys(("shell", "webfetch", "subagent", "execute", "write", "edit", "patch"), "output"),
    "read": "content",
}
_SHELL = r'(?:The following shell command was executed by the user:\n)?<shell id="\w+" state="\w+" command="'


def read(event_name: str, payload: Payload) -> Reading | None:
    event = required(payload, "event", dict)
    match event_name:
        case "command":
            return Reading("user", required(event, "prompt.text", str))
        case "prompt":
            typed, files = split_pasted(required(event, "prompt.text", str))
            return Reading("user", typed, attachments=files)
        case "reply":
            return Reading("agent", required(event, "data.text", str))
        case "message":
            return _read_part(required(event, "part", dict))
    if payload.get("hook") == "permission.evaluate":  # A script's `fetch()` has no tool hook.
        return Reading("agent", "", "webfetch", required(event, "metadata", dict))
    name, arguments = required(event, "tool", str), optional(event, "input", dict) or {}
    # An MCP tool, `server_tool`, is called from a script. All of a script's calls bear the script's own id.
    call_id = "" if "_" in name else text(event, "id")
    if event_name == "before_tool":
        return Reading("agent", "", name, required(event, "input", dict), call_id=call_id)
    if event.get("status") == "error":
        output = result_text(required(event, "error.message", str))
    else:
        output = _result_text(name, required(event, "result", dict))
    return Reading("external", output, name, arguments, call_id=call_id)


def turns_of(message: Payload) -> Iterator[Turn]:
    match message.get("type"):
        case "user":
            typed, files = split_pasted(text(message, "text"))
            yield Turn("user", typed)
            yield from (Turn("external", file) for file in files)
        case "synthetic":
            yield Turn("external", text(message, "text"))
        case "compaction":
            yield Turn("summary", text(message, "summary"))
        case "shell":
            yield Turn(
                "user_shell", text(message, "output.output"), "shell", {"command": text(message, "command")}
            )
        case "assistant":
            for part in objects(message, "content"):
                if part.get("type") == "text":
                    yield Turn("agent", text(part, "text"))
                elif text(part, "state.status") in ("completed", "error"):
                    name, arguments = text(part, "name"), optional(part, "state.input", dict) or {}
                    output = text(part, "state.error.message") or _result_text(name, part["state"])
                    yield Turn("tool_call", "", name, arguments)
                    yield Turn("tool_output", output, name, arguments)


def _result_text(name: str, result: Payload) -> str:
    content, copy = _without_notices(result.get("content")), result.get("output")
    if name not in _SCRIPT_COPY:
        return result_text(content, copy)
    if name in ("shell", "subagent") and text(result, "metadata.status") == "running":
        return text(copy, "output")  # The rest is OpenCode telling the model not to poll.
    if name == "read":
        content = without_line_numbers(
            re.sub(r"\ARead file .*, lines \d+-\d+\n", "", block_text(content)), ": "
        )
    is_binary = text(copy, "encoding") == "base64"
    return result_text(content, None if is_binary else text(copy, _SCRIPT_COPY[name]))


def _without_notices(content: object) -> object:
    if not isinstance(content, list):
        return content
    return [
        block | {"text": without_notice(block["text"])} if text(block, "text") else block for block in content
    ]


def _read_part(part: Payload) -> Reading | None:
    """A text part of a user-role message. What the user typed was judged as a prompt."""
    words = text(part, "text")
    if attachment := optional(part, "metadata.attachment", dict):
        return Reading("external", words, "read", {"path": local_path(text(attachment, "source.uri"))})
    if opening := re.match(_SHELL, words):
        # The command is not escaped, so where it ends is a guess: all of the text is screened.
        rest = words[opening.end() :].removesuffix("</shell>")
        return Reading("external", rest, "shell", {"command": rest.partition('">\n')[0]})
    if words.startswith("<subagent "):
        return Reading("external", words, "subagent")
    if words.startswith("Instructions from: "):
        paths = re.findall(r"(?m)^Instructions from: (.*)", words)
        return Reading("external", words, "read", {"path": paths})
    return None
