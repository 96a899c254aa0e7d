"""Finds out whether Codex would run the hooks. It only ever reads: trust is the user's to give."""

import codecs
import json
import re
import subprocess
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from harnesses.command_hooks.transcripts import rows
from harnesses.host import Fault, Site
from harnesses.probe import process
from harnesses.reading.members import objects, optional, text
from harnesses.reading.settings import faults_in, read_settings, switches_in
from sentinel_core.errors import SentinelError
from sentinel_core.support.files import read_start
from sentinel_core.version import __version__

_REQUIREMENTS = Path("/etc/codex/requirements.toml")
_PATIENCE_SECONDS = 30
_REVIEW = 'start `codex` and trust them on its "Hooks need review" screen, or under /hooks'


def faults(site: Site, project: Path) -> list[Fault]:
    config = site.root / "config.toml"
    found = _dropped(site.root / "hooks.json") + _switched_off(config, project)
    if found:
        return found
    executable = process.find("codex", site)
    hooks = (executable and listed_hooks(executable, site, project)) or list(_recorded_hooks(site))
    ours = [hook for hook in _sentinels(hooks) if hook.get("source") in (None, "user", "plugin")]
    return _not_released(ours, config)


def managed_faults(site: Site) -> list[Fault]:
    found, path = _dropped(site.root / "hooks.json"), site.root / "requirements.toml"
    try:
        if optional(read_settings(path), "features.hooks", bool):
            return found
    except SentinelError as error:
        return [*found, Fault("broken config", str(error), "mend that file")]
    cause = f"{path} lacks `hooks = true` under `[features]`, so a user or a project can switch hooks off"
    return [*found, Fault("switched off", cause, "as root, run `sentinel install codex --managed`")]


def project_faults(site: Site, users: Site, project: Path) -> list[Fault]:
    config, executable = users.root / "config.toml", process.find("codex", site)
    found = _dropped(site.root / "hooks.json") + _switched_off(config, project)
    if found or not executable:
        return found
    hooks = _sentinels(listed_hooks(executable, users, project))
    if ours := [hook for hook in hooks if hook.get("source") == "project"]:
        return _not_released(ours, config)
    return [Fault("untrusted", "Codex skips the hooks of a project that is not trusted", _REVIEW)]


def _switched_off(config: Path, project: Path) -> list[Fault]:
    others = [folder / ".codex/config.toml" for folder in _project_folders(project)]
    found = faults_in(config, _off_switches)
    return found + switches_in((path for path in (*others, _REQUIREMENTS) if path != config), _off_switches)


def _sentinels(hooks: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [hook for hook in hooks if "sentinel-hook" in text(hook, "command")]


def _not_released(ours: list[dict[str, Any]], config: Path) -> list[Fault]:
    found = []
    if untrusted := [hook for hook in ours if hook.get("trustStatus") in ("untrusted", "modified")]:
        cause = f"Codex skips {len(untrusted)} of Sentinel's {len(ours)} hooks, because they are not trusted"
        found.append(Fault("untrusted", cause, _REVIEW))
    if any(hook.get("enabled") is False for hook in ours):
        found.append(
            Fault("switched off", f"{config} disables a hook of Sentinel's", "enable it under /hooks")
        )
    return found


def listed_hooks(executable: Path, site: Site, project: Path) -> list[dict[str, Any]]:
    """Codex's own account of its hooks; empty if it gives none."""
    requests = [
        {
            "id": 1,
            "method": "initialize",
            "params": {"clientInfo": {"name": "sentinel", "version": __version__}},
        },
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(project)]}},
    ]
    environment = process.cleared_environment(site) | {"CODEX_HOME": str(site.root)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    argv = [str(executable), "app-server"]
    with suppress(OSError), process.started(argv, env=environment, cwd=site.home, **pipes) as server:
        assert server.stdin and server.stdout
        watchdog = threading.Timer(_PATIENCE_SECONDS, process.end, [server])
        watchdog.start()
        try:
            server.stdin.write("".join(json.dumps(request) + "\n" for request in requests).encode())
            server.stdin.flush()  # It exits without answering if its input is closed.
            reply = next((row for row in rows(server.stdout) if row.get("id") == 2), None)
        finally:
            watchdog.cancel()
        return [hook for folder in objects(reply, "result.data") for hook in objects(folder, "hooks")]
    return []


def _recorded_hooks(site: Site) -> Iterator[dict[str, Any]]:
    """Without Codex to ask, a missing record can be seen, but not a stale one."""
    path = site.root / "hooks.json"
    settings = read_settings(path)
    states = optional(read_settings(site.root / "config.toml"), "hooks.state", dict) or {}
    for event in optional(settings, "hooks", dict) or {}:
        label = re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()
        for group_index, group in enumerate(objects(settings["hooks"], event)):
            for index, hook in enumerate(objects(group, "hooks")):
                state = states.get(f"{path}:{label}:{group_index}:{index}")
                status = "trusted" if text(state, "trusted_hash") else "untrusted"
                yield hook | {"trustStatus": status, "enabled": optional(state, "enabled", bool)}


def _dropped(path: Path) -> list[Fault]:
    try:
        settings = read_settings(path, strict=True)
    except SentinelError as error:
        return [Fault("broken config", str(error), "make it plain JSON, without comments")]
    if not isinstance(settings, dict):
        return []
    events = optional(settings, "hooks", dict) or {}
    hooks = [hook for event in events for group in objects(events, event) for hook in objects(group, "hooks")]
    flaws = {
        "a byte-order mark": read_start(path, len(codecs.BOM_UTF8)) == codecs.BOM_UTF8,
        "a top-level key other than `hooks` and `description`": settings.keys() - {"hooks", "description"},
        "an `http` hook": any(hook.get("type") == "http" for hook in hooks),
    }
    return [
        Fault("broken config", f"Codex drops {path}, because it has {flaw}", "remove that")
        for flaw, present in flaws.items()
        if present
    ]


def _project_folders(project: Path) -> list[Path]:
    """Codex reads settings from the repository's root down to the working folder."""
    folders = [project, *project.parents]
    top = next((index for index, folder in enumerate(folders) if (folder / ".git").exists()), 0)
    return folders[: top + 1]


def _off_switches(settings: Any) -> Iterator[str]:
    for key in ("hooks", "codex_hooks"):
        if optional(settings, f"features.{key}", bool) is False:
            yield f"`{key} = false` under `[features]`"
    if optional(settings, "allow_managed_hooks_only", bool):
        yield "`allow_managed_hooks_only = true`"
