"""The checks that start the host itself."""

import re
import subprocess
from pathlib import Path

from harnesses.host import Host, Site
from installers.doctor.report import Check


def version_check(host: Host, executable: Path | None, site: Site) -> Check:
    if executable is None:
        return Check("version", "note", f"`{host.executable}` is not on PATH")
    try:
        printed = subprocess.run(
            [executable, "--version"], capture_output=True, env=dict(site.environment), timeout=30, input=b""
        ).stdout.decode(errors="replace")
    except (OSError, subprocess.TimeoutExpired):
        printed = ""
    found = re.search(r"\d+(?:\.\d+)+", printed)
    if found and found[0] in host.tested_versions:
        return Check("version", "ok", f"{found[0]}, as tested")
    tested = f"tested with {' and '.join(host.tested_versions)}" if host.tested_versions else "none tested"
    cure = f"`sentinel doctor {host.name} --live` tries this one" if host.tested_versions else ""
    return Check("version", "note", f"{found[0] if found else 'unknown'}; {tested}", cure)
