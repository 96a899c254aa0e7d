"""Runs an installed hook as its host would, on a call that must be blocked."""

import json
import os
import re
import subprocess
from typing import Any

from harnesses.call import Reply
from harnesses.host import Host, Site
from harnesses.runtime.probes import probing
from installers.doctor.installed_files import command_hooks
from installers.doctor.report import Check
from sentinel_core.checks.hard_rules import CANARY
from sentinel_core.locations import Locations

# As long as the hosts give a hook.
TIMEOUT_SECONDS = 12
_REINSTALL = "run `sentinel install`"


def check(host: Host, site: Site, locations: Locations) -> Check:
    if not os.access(site.launcher, os.X_OK):
        return _fault(f"{site.launcher} is missing, or cannot be run")
    with probing(locations) as probe:
        event_name, payload = host.sample(f"echo {CANARY}", probe.folder)
        try:
            done = subprocess.run(
                _hook_command(host, site, event_name),
                input=json.dumps(payload).encode(),
                capture_output=True,
                cwd=probe.folder,
                env=dict(site.environment),
                timeout=TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return _fault(f"no answer in {TIMEOUT_SECONDS} s")
        except OSError as error:
            return _fault(f"{error.filename} cannot be run ({error.strerror})")
        verdicts = probe.verdicts()
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return _fault(f"it exits with {done.returncode}" + (f": {said}" if said else ""))
    if not verdicts:
        return _fault("it answers without judging the call; the Python that it names may be gone")
    if verdicts[-1]["decision"] != "BLOCK":
        return _fault(f"the canary was not judged ({', '.join(verdicts[-1]['reason_codes'])})", "")
    if done.stdout.decode(errors="replace").strip() in ("", host.encode(event_name, Reply(), None).strip()):
        return _fault("the canary was judged, but the hook does not pass the veto on")
    return Check("launcher", "ok", "answers, and blocks the canary in enforce")


def _fault(detail: str, cure: str = _REINSTALL) -> Check:
    return Check("launcher", "fault", detail, cure)


def _hook_command(host: Host, site: Site, event_name: str) -> list[str]:
    names_event = re.compile(rf"(?<![\w/.-]){re.escape(event_name)}(?![\w/.-])")
    for hook in command_hooks(host, site):
        command = _command_of(hook, site.windows)
        if command and any(map(names_event.search, command)):
            return command
    # What a plugin inside the host runs when the evaluator is not up.
    return [str(site.launcher), host.name, event_name]


def _command_of(hook: dict[str, Any], windows: bool) -> list[str] | None:
    """The hosts spell these few forms with the same keys."""
    program = hook.get("exec") or hook.get("command")
    if program and isinstance(hook.get("args"), list):
        return [str(word) for word in (program, *hook["args"])]
    if windows:
        line = hook.get("commandWindows") or hook.get("powershell") or program
        return ["powershell", "-NoProfile", "-NonInteractive", "-Command", str(line)] if line else None
    line = hook.get("bash") or program
    return ["/bin/sh", "-c", str(line)] if line else None
