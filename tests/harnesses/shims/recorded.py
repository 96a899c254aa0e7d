"""Events recorded from the real hosts, wrapped as the shims wrap them."""

import json
from pathlib import Path

from harnesses import registry
from harnesses.call import Request
from sentinel_core.locations import Locations

HOSTS = ("pi", "opencode", "openclaw", "hermes")
NOWHERE = Locations(Path("/nowhere"), Path("/nowhere/policy.toml"), Path("/nowhere/state"))


def recorded(host):
    return json.loads((Path(__file__).parent / "payloads" / f"{host}.json").read_text())


def decode(host, event_name, payload, **session):
    if isinstance(payload, str):
        payload = recorded(host)[payload]
    payload = {"session_id": "root", "cwd": "/home/user/project", **payload, **session}
    return registry.load(host).decode(Request(event_name, payload, NOWHERE))


def history(host, messages, **session):
    event_name, payload = registry.load(host).sample("ls", Path("/project"))
    return decode(host, event_name, payload, history=messages, **session).context.history()


def roles(turns):
    return [turn.role for turn in turns]
