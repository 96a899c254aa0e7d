"""Two hosts from an outside package: one with command hooks, one with a plugin that its config enables."""

import json
from pathlib import Path

from harnesses.call import Call
from harnesses.host import Abilities, Fault, OwnFile, SharedFile
from sentinel_core.event import Context, Event
from sentinel_core.protections import Protections

TEMPLATES = {
    "hooks.json": """{"version": 1, "hooks": {
{% for event in host.events %}
"{{ event }}": [{"hooks": [
  {"command": {{ hook_command(event) | json }}, "timeout": {{ timeout }}}
]}]{{ "" if loop.last else "," }}
{% endfor %}
}}""",
    "plugin.py": "LAUNCHER = {{ launcher | python }}\nSTANDBY = {{ standby | python }}\n",
    "about.txt": "Sentinel {{ version }}\n",
    "enable.json": '{"plugins": {"enabled": ["sentinel"], "allow": ["sentinel"], "sentinel": {"on": true}}}',
}


class Acme:
    name = "acme"
    title = "Acme"
    executable = "acme"
    tested_versions = ("1.2.3",)
    abilities = Abilities(prompt="veto", ask="no", replace="no", notify="no", command="")
    next_step = "Restart Acme."

    def __init__(self):
        self.events = {"before": "tool_before", "after": "tool_after"}
        self.timeout = 12

    def roots(self, home, environment):
        root = home / f".{self.name}"
        return [root, *sorted(root.glob("profiles/*"))]

    def files(self, site):
        variables = {"timeout": self.timeout}
        path = site.root / "settings.json"
        return [SharedFile(path, "acme_hosts:hooks.json", "json", variables, required=(("version",),))]

    def exports(self, site):
        return []

    def protections(self, root):
        return Protections()

    def decode(self, request):
        payload = request.payload
        event = Event("tool_before", "agent", self.name, "", "s", "Bash", {"command": payload["command"]}, "")
        return Call(request, event, Context(cwd=payload["cwd"]))

    def encode(self, event_name, reply, call):
        return json.dumps({"action": reply.action})

    def faults(self, site, project):
        off = project / ".acme-off"
        return [Fault("switched off", f"{off} switches hooks off", "delete it")] if off.exists() else []

    def sample(self, command, cwd):
        return "before", {"command": command, "cwd": str(cwd)}

    def launch(self, trial):
        return None


class Bolt(Acme):
    name = "bolt"
    title = "Bolt"
    executable = "bolt"

    def files(self, site):
        folder = site.root / "plugins" / "sentinel"
        allow = (("plugins", "allow"),)
        return [
            SharedFile(site.root / "config.yaml", "acme_hosts:enable.json", "yaml", only_if_present=allow),
            OwnFile(folder / "plugin.py", "acme_hosts:plugin.py"),
            OwnFile(folder / "about.txt", "acme_hosts:about.txt"),
        ]


def write_package(folder):
    """The files that pip would leave for a distribution with these two hosts."""
    files = {f"acme_hosts/{name}": text for name, text in TEMPLATES.items()} | {
        "acme_hosts/__init__.py": Path(__file__).read_text() + "\nACME, BOLT = Acme(), Bolt()\n",
        "acme_hosts-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: acme-hosts\nVersion: 1.0\n",
        "acme_hosts-1.0.dist-info/entry_points.txt": (
            "[sentinel.hosts]\nacme = acme_hosts:ACME\nbolt = acme_hosts:BOLT\n"
        ),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def snapshot(folder, skip=(".config/sentinel", ".local", "AppData")):
    """Every path with its bytes and mode, apart from Sentinel's own folders."""
    return {
        name: (path.read_bytes() if path.is_file() else None, path.lstat().st_mode)
        for path in folder.rglob("*")
        if not (name := path.relative_to(folder).as_posix()).startswith(skip) and name != ".config"
    }
