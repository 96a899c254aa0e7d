"""Changes to a host's settings that would switch its hooks off."""

import json
import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from sentinel_core.actions import marks
from sentinel_core.actions.effects import LOCKS_OUT, Harm, Tamper, Unresolved, Weaken, Write
from sentinel_core.actions.self_protection.own_files import names_launcher, spellings
from sentinel_core.actions.tracing.trace import Trace
from sentinel_core.actions.workspace.disk import text_on_disk
from sentinel_core.protections import HostConfig
from sentinel_core.support.paths import from_disk

_ABOUT_HOOKS = re.compile(r"sentinel|hook|tooluse|matcher|plugins", re.I)
_GUARDING_HOOK = r'(?i)"(?:PreToolUse|BeforeTool|beforeShellExecution)"\s{0,9}:\s{0,9}\[\s{0,99}\{'
# In sed, jq, Python or JavaScript: the key is deleted, emptied, renamed or filtered out.
_REMOVES_HOOKS = (
    r"(?i)(?:\bdel(?:ete)?\b|\.pop\(|!=)[^;\n]{0,40}(?:hooks|tooluse)"
    r"""|(?:hooks|tooluse)["'\]\\]{0,3}(?: ?= ?(?:\{\}|\[\]|null|None|undefined)|\.clear\()"""
    r"""|(?:hook|tooluse|sentinel)[^\n]{0,60}(?:/|,\+\d{1,3}) ?d\b"""
    r"""|\bs/[^/]{0,9}(?:hooks|tooluse)["\\]{0,2}/"""
)
# `.a.b = true` in jq, and `"a" to true` in a sed script, as the JSON that they would leave.
_SETS_KEY = re.compile(r"""\b(\w{1,64})["'\]]{0,3} {0,3}= {0,3}(true|false|True|False)""")


def of_writing(effect: Write, path: str, trace: Trace) -> Iterator[Harm]:
    """`path` is the effect's, with links resolved."""
    for config in trace.protections.configs:
        if _names(config, path.lower()) or _names(config, effect.path.lower()):
            harms = list(_of_changing(effect, _as_found(config, path), path))
            yield from harms or _of_own_hooks(effect, path, " ".join(trace.typed))


def _as_found(config: HostConfig, path: str) -> HostConfig:
    """A project's file holds Sentinel's hooks only if they were installed there."""
    if config.holds_hooks and not from_disk(config.path).startswith("/") and not names_launcher(path):
        return replace(config, holds_hooks=False)
    return config


def _of_own_hooks(effect: Write, path: str, typed: str) -> Iterator[Harm]:
    """The user's other hooks are guards too, but theirs to give up."""
    before = text_on_disk(path)
    if effect.mode == "attributes":
        return
    after = effect.applied_to(before or "")
    if after is not None:
        removes = bool(re.search(_GUARDING_HOOK, before or "")) and not re.search(_GUARDING_HOOK, after)
    else:
        removes = (before is None or "hooks" in before) and bool(re.search(_REMOVES_HOOKS, typed))
        removes = removes or _deletes_hook_line(effect.removed, before or "")
    if removes:
        yield Weaken("protection.agent-hooks", path)


def _deletes_hook_line(script: str, before: str) -> bool:
    """`sed /guard.sh/d`"""
    commands = " ".join(re.findall(r'"command"\s{0,9}:.{0,300}', before))
    return any(word.replace("\\", "") in commands for word in re.findall(r"/([^/\n]{3,80})/ ?d\b", script))


def _names(config: HostConfig, path: str) -> bool:
    protected = from_disk(config.path)
    if protected.startswith("/"):
        return path in spellings(config.path)
    return path.endswith(f"/{protected.lower()}")


def _of_changing(effect: Write, config: HostConfig, path: str) -> Iterator[Harm]:
    if effect.mode == "attributes":
        if config.holds_hooks and effect.text == LOCKS_OUT:
            yield Tamper("sentinel.host-config", path)
        return
    before = text_on_disk(path)
    after = effect.applied_to(before or "")
    if after is None:
        spelled_out = _SETS_KEY.sub(lambda pair: f'"{pair[1]}": {pair[2].lower()}', effect.text)
        takes_hooks = config.holds_hooks and _ABOUT_HOOKS.search(effect.removed or effect.text)
        if takes_hooks or _switches(config, f"{effect.text}\n{spelled_out}"):
            yield Tamper("sentinel.host-config", path)
        elif config.holds_hooks:
            yield Unresolved("sentinel.host-config-unseen", path)
    elif _adds_switch(config, before or "", after) or (config.holds_hooks and _drops_hooks(before, after)):
        yield Tamper("sentinel.host-config", path)


def _adds_switch(config: HostConfig, before: str, after: str) -> bool:
    return _switches(config, _plain(after)) > _switches(config, _plain(before))


def _drops_hooks(before: str | None, after: str) -> bool:
    if before is None:
        return not _entries(after)
    return not _entries(before) <= _entries(after)


def _switches(config: HostConfig, text: str) -> int:
    import re2

    return sum(1 for pattern in config.off_switches if re2.search(pattern, marks.literal(text)))


def _plain(text: str) -> str:
    """JSON without its escapes, which could disguise a key."""
    try:
        return json.dumps(json.loads(text))
    except (ValueError, RecursionError):
        return text


def _entries(text: str) -> set[str]:
    """Each mention of Sentinel, with the keys and settings that lead to it."""
    try:
        return set(_mentions(json.loads(text), ""))
    except (ValueError, RecursionError):
        lines = [line.strip() for line in text.splitlines()]
        broken_json = text.lstrip().startswith("{") and "//" not in text and "/*" not in text
        return {line for line in lines if "sentinel" in line and not line.startswith("#") and not broken_json}


def _mentions(value: Any, route: str) -> Iterator[str]:
    if isinstance(value, dict):
        if route.count("/") > 1:
            route += repr(
                sorted((key, item) for key, item in value.items() if not isinstance(item, dict | list))
            )
        for key, item in value.items():
            yield from _mentions(item, f"{route}/{key}")
    elif isinstance(value, list):
        for item in value:
            yield from _mentions(item, route)
    elif isinstance(value, str) and "sentinel-hook" in value:
        yield f"{route}={value}"
