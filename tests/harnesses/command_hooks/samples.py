"""Payloads and transcripts recorded from the real hosts, with paths rewritten.

Cursor's payloads are not recordings: they were written from its documentation.
"""

import json
from pathlib import Path

from harnesses import registry
from harnesses.call import Request
from harnesses.host import Site
from installers.rendering import render
from sentinel_core.locations import Locations

HOSTS = ("claude", "codex", "gemini", "copilot", "cursor")
NOTES = "hello from notes\nsecond line"
_FOLDER = Path(__file__).parent / "payloads"


def payloads(host):
    """By name: the event, then after dots the tool and whatever tells two apart."""
    return json.loads((_FOLDER / f"{host}.json").read_text())


def transcript(host):
    return (_FOLDER / f"{host}.transcript.jsonl").read_bytes().splitlines()


def request(host, name, environment=None, /, **changes):
    payload = payloads(host)[name] | changes
    return Request(name.partition(".")[0], payload, Locations.for_user(), "/elsewhere", environment or {})


def decode(host, name, environment=None, /, **changes):
    return registry.load(host).decode(request(host, name, environment, **changes))


def answer(host, name, reply, /, **changes):
    call = decode(host, name, **changes)
    return json.loads(registry.load(host).encode(name.partition(".")[0], reply, call).splitlines()[-1])


def site(host, **environment):
    places = Locations.for_user()
    root = registry.load(host).roots(places.home, environment)[0]
    root.mkdir(parents=True, exist_ok=True)
    return Site(root, places.home, places.launcher, environment)


def rendered(host, file_name, locations=None):
    plugin = registry.load(host)
    (file,) = (file for file in plugin.files(site(host)) if file.path.name == file_name)
    return json.loads(render(file, locations or Locations.for_user(), plugin, site(host)))


def faults(host, project, files, **environment):
    """The kinds of fault found once the files, relative to the home folder, are written."""
    place = site(host, **environment)
    for name, content in files.items():
        (place.home / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content)
        (place.home / name).write_bytes(text.encode())
    return [fault.kind for fault in registry.load(host).faults(place, project)]
