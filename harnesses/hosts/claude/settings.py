"""Finds what, in Claude Code's settings, keeps Sentinel's hooks from running."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harnesses.host import Fault, Scopes, Site
from harnesses.reading.members import optional
from harnesses.reading.settings import faults_in, switches_in

PROJECT_FILES = (".claude/settings.json", ".claude/settings.local.json")
_MANAGED_FILES = ("managed-settings.json", "managed-settings.d/*.json")
SCOPES = Scopes(
    system={
        "linux": "/etc/claude-code",
        "darwin": "/Library/Application Support/ClaudeCode",
        "win32": "C:/Program Files/ClaudeCode",
    },
    not_managed="",
    project=".claude",
    hook_files={
        "managed": _MANAGED_FILES,
        "user": ("settings.json", "plugins/cache/*/*/*/hooks/hooks.json"),
        "project": ("settings.json", "settings.local.json"),
    },
    managed_only="allowManagedHooksOnly",
)
_OFF_VARIABLES = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")


def faults(site: Site, project: Path) -> list[Fault]:
    if site.scope == "managed":
        # One broken file among these, and the host does not start.
        paths = _managed_files(site.root)
        return [fault for path in paths for fault in faults_in(path, _managed_switches, strict=True)]
    own = site.root / "settings.json"
    others = [project / name for name in PROJECT_FILES]
    for folder in filter(Path.is_absolute, map(Path, SCOPES.system.values())):
        others += _managed_files(folder)
    # One comment or trailing comma, and the host drops the whole file.
    found = faults_in(own, _off_switches, strict=True)
    found += switches_in((path for path in others if path != own), _off_switches)
    return found + [
        Fault("switched off", f"{name} is set in the environment", "unset it")
        for name in _set_variables(dict(site.environment))
    ]


def _managed_files(folder: Path) -> list[Path]:
    return [path for pattern in _MANAGED_FILES for path in sorted(folder.glob(pattern))]


def _managed_switches(settings: Any) -> Iterator[str]:
    if optional(settings, "disableAllHooks", bool):
        yield '`"disableAllHooks": true`'


def _off_switches(settings: Any) -> Iterator[str]:
    for key in ("disableAllHooks", "allowManagedHooksOnly"):
        if optional(settings, key, bool):
            yield f'`"{key}": true`'
    yield from (f"{name} under `env`" for name in _set_variables(optional(settings, "env", dict) or {}))


def _set_variables(variables: dict[str, Any]) -> list[str]:
    return [name for name in _OFF_VARIABLES if str(variables.get(name)).lower() in ("1", "true", "yes", "on")]
