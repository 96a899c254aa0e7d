"""Which files the user trusts, and which ones instruct an agent."""

import re
from collections.abc import Iterable
from pathlib import PurePath

_INSTRUCTION_FILE = re.compile(
    r"""/(?:
        (?:agents?|claude|gemini|qwen|memory|soul|identity|user|tools|heartbeat|boot|bootstrap|skill|hermes
          |copilot-instructions|append_system|system)(?:\.local|\.override)?\.md
      | \.(?:cursorrules|windsurfrules|clinerules|hermes\.md)
      | [^/]+\.(?:mdc|instructions\.md|prompt\.md|agent\.md|chatmode\.md)
    )$
    | /\.(?:claude|codex|gemini|cursor|copilot|opencode|pi|openclaw|hermes|agents|windsurf|config/opencode)/
      (?:[^/]+/){0,3}(?:skills?|rules|commands?|agents?|prompts|memory|memories)/.{0,400}\.(?:md|txt|toml)$
    """,
    re.VERBOSE | re.IGNORECASE,
)


def instructs_agents(path: str) -> bool:
    """Whether agents load the file as memory, rules or a skill."""
    return bool(_INSTRUCTION_FILE.search("/" + path.replace("\\", "/")))


def is_listed(path: str, project_root: str, entries: Iterable[str]) -> bool:
    """Whether a resolved path is inside the project and matches "dir/", "**/NAME" or an exact path."""
    if not project_root or not PurePath(path).is_relative_to(project_root):
        return False
    relative = PurePath(path).relative_to(project_root)
    return any(_matches(relative, entry) for entry in entries)


def _matches(relative: PurePath, entry: str) -> bool:
    if entry.startswith("**/"):
        return relative.name == entry.removeprefix("**/")
    return PurePath(entry) in relative.parents if entry.endswith("/") else relative == PurePath(entry)
