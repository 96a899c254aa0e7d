"""Reads and replaces results. Claude Code drops a replacement that lacks the tool's own shape."""

import re
from typing import Any

from harnesses.reading.members import text
from harnesses.reading.texts import block_text, result_text
from sentinel_core.support.strict_json import strings_in

_ECHOES = ("Write", "Edit", "MultiEdit", "NotebookEdit", "TodoWrite", "ExitPlanMode", "AskUserQuestion")
# The members that the model reads. The rest is bookkeeping, or repeats the call.
_READ_MEMBERS = {
    "Bash": ("stdout", "stderr"),
    "PowerShell": ("stdout", "stderr"),
    "WebFetch": ("result",),
    "WebSearch": ("results",),
    "Agent": ("content",),
    "Task": ("content",),
}
_FILE_BOOKKEEPING = ("filePath", "base64", "type", "outputDir")
_SEEN_REPLACED = ("Bash", "Read", "Grep", "WebFetch")
# Too short to instruct, and possibly one of the few values that the shape allows.
_TAG = r"[\w/.+-]{0,24}"
# What Claude Code says in place of a result when the user stops a call. Their own words may follow.
_REFUSAL = (
    r"\AThe user doesn't want to (proceed with this tool use\. The tool use was rejected \(eg\. if it was a"
    r" file edit, the new_string was NOT written to the file\)|take this action right now)\."
    r"( STOP what you are doing and wait for the user to tell you how to proceed\.)?"
)
# What it adds to a tool's result for the model. Hooks get the result without these.
_REMARKS = {
    # A file's own lines are numbered, so it cannot start one with this tag.
    "Read": r"(?ms)^<system-reminder>.*",
    "WebSearch": (
        r"\nREMINDER: You MUST include the sources above in your response to the user using markdown"
        r" hyperlinks\.\s*\Z"
    ),
    **dict.fromkeys(("Agent", "Task"), r"(?s)\AAsync agent launched successfully\..*"),
}


def error_text(error: str) -> str:
    return result_text(re.sub(_REFUSAL, "", error))


def transcribed_text(tool_name: str, block: dict[str, Any]) -> str:
    """A result as the model was shown it, which is all that some rows of a transcript keep."""
    words = block_text(block.get("content"))
    if block.get("is_error") and tool_name not in _ECHOES:
        return error_text(words)
    if tool_name in _REMARKS:
        words = re.sub(_REMARKS[tool_name], "", words)
    return text_of(tool_name, words)


def text_of(tool_name: str, response: Any) -> str:
    if tool_name in _ECHOES:
        return ""
    if isinstance(response, dict):
        if tool_name == "Read" and isinstance(file := response.get("file"), dict):
            return result_text([value for key, value in file.items() if key not in _FILE_BOOKKEEPING])
        known = [response[key] for key in _READ_MEMBERS.get(tool_name, ()) if key in response]
        if known or response.get("status") == "async_launched":
            return result_text(known)
    return result_text(response)


def replacement(tool_name: str, response: Any, notice: str) -> dict[str, Any]:
    if tool_name.startswith("mcp__"):
        return {"updatedToolOutput": notice}
    if isinstance(response, dict) and "stdout" in response:
        # Not a copy, whose `persistedOutputPath` would tell the model where the original is.
        output: Any = {"stdout": notice, "stderr": "", "interrupted": False}
    else:
        main = text(response, "file.content") or text(response, "result") or text(response, "content")
        output = _emptied(response, main or max(strings_in(response), key=len, default=""), notice)
    # In case the host refuses a shape that has not been tried.
    warning = {} if tool_name in _SEEN_REPLACED else {"additionalContext": notice}
    return {"updatedToolOutput": output, **warning}


def _emptied(value: Any, main: str, notice: str) -> Any:
    """The same shape, with the notice in place of the main text and no other text."""
    if isinstance(value, dict):
        return {key: _emptied(item, main, notice) for key, item in value.items()}
    if isinstance(value, list):
        return [_emptied(item, main, notice) for item in value if main in strings_in(item)][:1]
    if not isinstance(value, str):
        return value
    if value == main:
        return notice
    return value if re.fullmatch(_TAG, value) else ""
