"""Finds what, in Claude Code's settings, keeps the user's hooks from running."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harnesses.host import Fault, Site
from harnesses.reading.members import optional
from harnesses.reading.settings import faults_in, switches_in

PROJECT_FILES = (".claude/settings.json", ".claude/settings.local.json")
_MANAGED_FOLDERS = (
    "/etc/claude-code",
    "/Library/Application Support/ClaudeCode",
    "C:/Program Files/ClaudeCode",
)
_OFF_VARIABLES = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")


def faults(site: Site, project: Path) -> list[Fault]:
    own = site.root / "settings.json"
    others = [project / name for name in PROJECT_FILES]
    for folder in filter(Path.is_absolute, map(Path, _MANAGED_FOLDERS)):
        others += [folder / "managed-settings.json", *sorted(folder.glob("managed-settings.d/*.json"))]
    # One comment or trailing comma, and the host drops the whole file.
    found = faults_in(own, _off_switches, strict=True)
    found += switches_in((path for path in others if path != own), _off_switches)
    return found + [
        Fault("switched off", f"{name} is set in the environment", "unset it")
        for name in _set_variables(dict(site.environment))
    ]


def _off_switches(settings: Any) -> Iterator[str]:
    for key in ("disableAllHooks", "allowManagedHooksOnly"):
        if optional(settings, key, bool):
            yield f'`"{key}": true`'
    yield from (f"{name} under `env`" for name in _set_variables(optional(settings, "env", dict) or {}))


def _set_variables(variables: dict[str, Any]) -> list[str]:
    return [name for name in _OFF_VARIABLES if str(variables.get(name)).lower() in ("1", "true", "yes", "on")]
