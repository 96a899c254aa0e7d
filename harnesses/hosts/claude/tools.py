"""Claude Code's own tools, where the conventional reading of a name would be wrong."""

from harnesses.reading import Payload
from sentinel_core import operations as ops
from sentinel_core.actions.tool_names import operation_of

BOOKKEEPING = (
    *("ListAgents", "ReportFindings", "TaskStop", "CronList", "CronDelete", "RefreshMcpTools"),
    *("ReadMcpResourceDir", "ReadNotifications", "ProposeGoal", "OfferChromeSetup"),
    *("ShowOnboardingRolePicker", "DeferredToolPlaceholder"),
)
# What they are given comes back later, as a prompt or a skill.
_REMEMBERING = ("ScheduleWakeup", "ProposeSkills")


def operation(name: str, arguments: Payload) -> ops.Operation | None:
    if name == "Grep":
        return operation_of(name, {"output_mode": "files_with_matches"} | arguments)
    if name == "ExitWorktree":
        # Without `discard_changes` the host refuses to remove a worktree that holds work.
        discards = arguments.get("action") == "remove" and arguments.get("discard_changes")
        return ops.Shell("git reset --hard && git clean -fd :/") if discards else ops.Bookkeeping()
    if name in _REMEMBERING or (name == "RemoteTrigger" and "body" in arguments):
        return operation_of("memory", arguments)
    return None
