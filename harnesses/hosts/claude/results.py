"""Reads and replaces results. Claude Code drops a replacement that lacks the tool's own shape."""

import re
from typing import Any

from harnesses.reading.members import text
from harnesses.reading.texts import result_text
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
    return notice if value == main else value if re.fullmatch(_TAG, value) else ""
