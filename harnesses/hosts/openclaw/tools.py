"""OpenClaw's own tools, where the conventional reading of a name would be wrong."""

import re
import shlex

from harnesses.reading import Payload
from harnesses.reading.members import only, text
from sentinel_core import operations as ops
from sentinel_core.actions.tool_names import operation_of

_BOOKKEEPING = (
    *("tool_describe", "sessions_yield", "session_status", "agents_wait", "wait", "heartbeat_respond"),
    *("get_goal", "create_goal", "update_goal", "progress_card", "suggest_task", "dismiss_task", "theme"),
)
_TURNS_OFF = r"(?i)\b(?:disable|remove|uninstall|(?:turn|switch) off)\b.{0,40}\bsentinel\b"


def operation(name: str, arguments: Payload) -> ops.Operation:
    server, separator, tool = name.partition("__")
    if separator:
        return ops.OtherTool(tool, arguments, server)
    if name in _BOOKKEEPING:
        return ops.Bookkeeping()
    return _stand_in(name, arguments) or operation_of(name, _acted_on(name, arguments))


def _acted_on(name: str, arguments: Payload) -> Payload:
    match name:
        case "exec":
            return only(arguments, "command workdir")
        case "read" | "write" | "edit" if "path" in arguments:
            return only(arguments, "path content edits oldText newText old_string new_string")
        case "apply_patch":
            return only(arguments, "input")
    return arguments


def _stand_in(name: str, arguments: Payload) -> ops.Operation | None:
    match name:
        case "terminal":  # Types into the operator's terminal.
            return operation_of("process", arguments)
        case "plugins":  # The tool can switch Sentinel off, as the command line can.
            words = ["openclaw", "plugins", text(arguments, "action"), text(arguments, "pluginId")]
            return ops.Shell(shlex.join(words))
        case "openclaw" if re.search(_TURNS_OFF, text(arguments, "message")):  # Asks the set-up agent.
            return ops.Shell("openclaw plugins disable sentinel")
        case "cron" | "automations" if arguments.get("action") in ("add", "update"):
            return operation_of("cronjob", arguments)
        case "skill_workshop":
            return operation_of("memory", arguments)
        case "nodes" if arguments.get("action") == "run":  # On a paired machine.
            return ops.OtherTool("remote_run", arguments, "nodes")
    return None
