"""A project's `.sentinel.toml`, which can only tighten the user's policy."""

import os
from pathlib import Path

from msgspec.structs import replace

from sentinel_core.policy.load import parse, read_text
from sentinel_core.policy.schema import Policy

FILE_NAME = ".sentinel.toml"
# Any other key in a project's file is ignored.
TIGHTENING_KEYS = ("schema_version", "mode", "denied_tools", "require_goal_for_sensitive_actions", "rules")


def files_for(cwd: str) -> list[Path]:
    """Every one from the folder upwards, so that a nested file cannot hide a stricter one."""
    found = []
    folder = cwd
    while os.path.isabs(folder):
        if os.path.isfile(candidate := os.path.join(folder, FILE_NAME)):
            found.append(Path(candidate))
        if folder == (folder := os.path.dirname(folder)):
            break
    return found


def tightened(policy: Policy, cwd: str) -> Policy:
    for path in files_for(cwd):
        policy = _merge(policy, parse(read_text(path), path))
    return policy


def _merge(user: Policy, project: Policy) -> Policy:
    return replace(
        user,
        mode="enforce" if project.mode == "enforce" else user.mode,
        denied_tools=user.denied_tools + project.denied_tools,
        require_goal_for_sensitive_actions=user.require_goal_for_sensitive_actions
        or project.require_goal_for_sensitive_actions,
        rules=user.rules.tightened_by(project.rules),
    )
