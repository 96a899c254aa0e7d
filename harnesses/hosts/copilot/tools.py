"""Copilot CLI's tools."""

import re
from types import MappingProxyType
from typing import Any

from harnesses.reading import Payload
from harnesses.reading.texts import result_text
from sentinel_core.errors import InvalidInput
from sentinel_core.operations import OtherTool
from sentinel_core.support import strict_json

ARGUMENTS = MappingProxyType(
    {
        "bash": "command",
        "powershell": "command",
        "view": "path",
        "create": "path file_text",
        "edit": "path old_str new_str",
        "grep": "pattern path paths glob output_mode",
    }
)
# `sql` reaches only the session's own to-do database.
BOOKKEEPING = (
    *("sql", "session_store_sql", "list_agents", "write_agent", "task_complete", "stop_bash"),
    *("read_powershell", "list_powershell", "stop_powershell", "fetch_copilot_cli_documentation"),
)
CLAUDE_NAMES = {"Bash": "bash", "Read": "view", "Write": "create", "Edit": "edit", "Grep": "grep"}
# The number differs from run to run, and a withheld result is released by its hash.
_SHELL_ID = r"\n<shellId: [\w-]{1,40} completed with exit code -?\d{1,10}>\Z"


def arguments_of(tool_name: str, given: Any) -> Payload:
    """They come as an object, as JSON text from older versions, or as the bare text of a patch."""
    if isinstance(given, dict):
        return given
    if not isinstance(given, str):
        raise InvalidInput("the host's event has no `toolArgs` of the expected type")
    if given.lstrip().startswith("{"):
        return strict_json.load_object(given.encode(errors="replace"))
    return {"command" if tool_name in ("bash", "powershell") else "input": given}


def mcp_tool(name: str, arguments: Payload) -> OtherTool | None:
    """Only the hyphen in `server-tool` marks one, and either part can hold more hyphens."""
    if "-" not in name:
        return None
    server, _, tool = name.rpartition("-") if "_" in name.rpartition("-")[2] else name.partition("-")
    return OtherTool(tool, arguments, server)


def result(tool_name: str, arguments: Payload, output: str) -> str:
    if tool_name == "task" and arguments.get("mode") == "background":
        return ""  # Only the host's receipt, which gives the model orders of its own.
    return result_text(re.sub(_SHELL_ID, "", output))
