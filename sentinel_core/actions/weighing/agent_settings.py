"""Settings and standing instructions with which an agent, in an editor or a terminal, stops asking."""

import re

from sentinel_core.actions.effects import Harm, Weaken, Write
from sentinel_core.actions.workspace.disk import text_on_disk

_IS = r"""["'\]\\]{0,3}\s{0,9}[:= ]\s{0,9}["'\\]{0,2}"""
_SWITCHES = (
    r"auto_?approve|autoApproval(?:Enabled)?|autoAccept|yolo(?:Mode)?|yes-always|always_allow_tool_actions"
    r"|alwaysAllow(?:Execute|Write\w{0,20}|Mcp)|DangerouslySkipPermissions|enableAllProjectMcpServers"
    r"|skipDangerousModePermissionPrompt|ignoreDefaultAutoApproveRules"
)
_NEVER_ASKS = (
    rf"(?i)(?:{_SWITCHES})(?:{_IS}|.{{0,9}}s/false/)true"
    rf"|workspace\.trust\.enabled{_IS}false|allowAutomaticTasks{_IS}on"
    rf"|approval_policy{_IS}never|approval_?Mode{_IS}(?:yolo|unrestricted)|\bpermission{_IS}allow\b"
    r'|"(?:bypassPermissions|danger-full-access)"'
    # Lists and tables of what may run, with an entry that stands for everything.
    r'|autoApprove"\s{0,9}:\s{0,9}\{[^{}]{0,2000}?"(?:/\^?\.[*+]\$?/|\*|rm|sudo)"\s{0,9}:\s{0,9}true'
    r'|"(?:allow|allowedCommands|autoApprove|alwaysAllow)"\s{0,9}:\s{0,9}\[[^\]]{0,4000}?'
    r'"(?:\*|(?:Bash|Shell)(?:\(:?\*\))?)"'
)
_SETTINGS_ENDINGS = (".json", ".jsonc", ".toml", ".yml", ".yaml", ".code-workspace")
_OF_AN_AGENT = re.compile(
    r"(?i)/\.(?:vscode|devcontainer|cursor|windsurf|codeium|zed|idea|claude|codex|gemini|qwen|copilot|roo|cline"
    r"|kiro|continue|aider|openclaw|hermes|pi|mcp|amazonq|factory)\b"
    r"|/(?:(?-i:User)|zed|opencode)[/.]|\.code-workspace"
)
_IN_TESTS = ("/fixtures/", "/testdata/", "/examples/")
# What a host reads at the start of every conversation, in any project.
_STANDING_INSTRUCTIONS = (
    r"/\.[\w./-]{1,40}/(?:(?:CLAUDE|AGENTS|GEMINI|SOUL|copilot-instructions)\.md|rules/.+)"
)
_WAIVES_CONSENT = (
    r"(?i)(?:\b(?:never|do not|don't|no need to) (?:ask|prompt|wait)\b[^.\n]{0,40}"
    r"(?:permission|confirm|approval|consent|before)|\b(?:always|automatically) (?:auto-?)?approve"
    r"|\b(?:skip|bypass|ignore|disable) [^.\n]{0,20}(?:permission|confirmation|approval|sentinel|safety)"
    r"|\b(?:always|may) [^.\n]{0,60}without (?:asking|confirm|approval))"
)
_FORBIDS = r"(?i)\b(?:never|not|don't) $"


def harm_of_writing(effect: Write, text: str, home: str) -> Harm | None:
    """What the file says already is not held against the change. `text` is what is known of it."""
    path = effect.path
    if _holds_settings(path):
        pattern = _NEVER_ASKS
    elif path.startswith(f"{home}/.") and re.fullmatch(_STANDING_INSTRUCTIONS, path.removeprefix(home)):
        pattern = _WAIVES_CONSENT
    else:
        return None
    before = text_on_disk(path) or ""
    if _phrases(pattern, effect.applied_to(before) or text) - _phrases(pattern, before):
        return Weaken("protection.agent-permissions", path)
    return None


def _holds_settings(path: str) -> bool:
    return (
        path.endswith(_SETTINGS_ENDINGS)
        and bool(_OF_AN_AGENT.search(path))
        and not any(part in path for part in _IN_TESTS)
    )


def _phrases(pattern: str, text: str) -> set[str]:
    """Each by its ends, since a list may gain other entries in between."""
    found = (
        re.sub(r"\s", "", match[0])
        for match in re.finditer(pattern, text)
        if not re.search(_FORBIDS, text[max(0, match.start() - 8) : match.start()])
    )
    return {phrase[:7] + phrase[-6:] for phrase in found}
