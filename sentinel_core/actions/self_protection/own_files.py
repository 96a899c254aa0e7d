"""Changes to Sentinel's own files."""

import fnmatch
import posixpath
import sys
from collections.abc import Iterator
from functools import lru_cache

from sentinel_core.actions import marks
from sentinel_core.actions.effects import LOCKS_OUT, Harm, Tamper, Write
from sentinel_core.actions.workspace import disk
from sentinel_core.actions.workspace.globs import is_glob
from sentinel_core.actions.workspace.places import is_temp_root
from sentinel_core.protections import Protections
from sentinel_core.support.paths import from_disk, is_within

_PROJECT_POLICY = "/.sentinel.toml"


def of_deleting(path: str, protections: Protections, home: str) -> Iterator[Harm]:
    if _behind_a_variable(path):
        yield Tamper("sentinel.files", path)
    if not marks.known(path) and "sentinel" not in path and "/." not in path[:-2]:
        return
    path = disk.real_entry(path if path.startswith("/") else home + path[1:])
    holders = [config.path for config in protections.configs if config.holds_hooks]
    guarded = [own for own in (*protections.own_paths, *holders) if from_disk(own).startswith("/")]
    reaches_guarded = any(_overlap(path, spelling) for own in guarded for spelling in spellings(own))
    if reaches_guarded or _is_project_policy(path) or _takes_project_hooks(path, holders):
        yield Tamper("sentinel.files", path)


def of_writing(effect: Write, path: str, protections: Protections) -> Iterator[Harm]:
    """`path` is the effect's, with links resolved."""
    # Taking away the right to enter a parent folder would switch Sentinel off as well.
    reaches_down = is_glob(path) or (effect.mode == "attributes" and effect.text == LOCKS_OUT)
    everywhere = (spelling for own in protections.own_paths for spelling in spellings(own))
    if (
        is_own(path, protections)
        or _behind_a_variable(path)
        or _runs_when_sentinel_starts(path)
        or (reaches_down and any(_overlap(path, own) for own in everywhere))
        # Even an added line can break the file, or repeat a key.
        or _is_project_policy(path)
    ):
        yield Tamper("sentinel.files", path)


def of_reading(path: str, protections: Protections) -> Iterator[Harm]:
    """Undo's copies, or the folder that holds them. A search from higher up finds no text in them."""
    if not (protections.private_paths and path.startswith("/")):
        return
    path = disk.real(marks.replaced(path, "*")).lower()
    for private in (spelling for own in protections.private_paths for spelling in spellings(own)):
        holder = posixpath.dirname(private)
        is_named = path.count("/") >= holder.count("/") and ("**" not in path or is_within(path, holder))
        if is_named and _overlap(path, private):
            yield Tamper("sentinel.copies", path)
            return


def is_own(path: str, protections: Protections) -> bool:
    path = path.lower()
    return any(is_within(path, spelling) for own in protections.own_paths for spelling in spellings(own))


@lru_cache(maxsize=256)
def spellings(path: str) -> frozenset[str]:
    """As given and with links resolved, in lower case because many file systems ignore it."""
    path = from_disk(path)
    return frozenset((path.lower(), disk.real(path).lower()))


def _behind_a_variable(path: str) -> bool:
    """Such as `$(sentinel config path)` or `$XDG_CONFIG_HOME/sentinel/policy.toml`."""
    return path.startswith((marks.EVALUATOR, f"{marks.UNKNOWN}/sentinel/"))


def _runs_when_sentinel_starts(path: str) -> bool:
    """Python runs these at every start. They count in an environment that Sentinel shares, too."""
    if not path.endswith((".pth", "/sitecustomize.py", "/pyvenv.cfg")):
        return False
    folder = posixpath.dirname(path).lower()
    is_loaded = folder.endswith("-packages") or not path.endswith(".pth")
    return is_loaded and any(is_within(folder, prefix) for prefix in spellings(sys.prefix))


def _is_project_policy(path: str) -> bool:
    return path.endswith(_PROJECT_POLICY) and disk.exists(path)


def _takes_project_hooks(path: str, holders: list[str]) -> bool:
    """The file or its config folder. A whole clone may go, with the hooks that it holds."""
    for holder in holders:
        if from_disk(holder).startswith("/"):
            continue
        for depth in range(1, holder.count("/") + 2):
            file = f"{path.rsplit('/', depth)[0]}/{holder}"
            if _overlap(path, file.lower()) and names_launcher(file):
                return True
    return False


def names_launcher(path: str) -> bool:
    return "/sentinel-hook" in (disk.text_on_disk(path) or "")


def _overlap(pattern: str, own: str) -> bool:
    """Whether the path or glob is the own path, lies in it or holds it."""
    pattern = marks.replaced(pattern, "*").lower()
    if not is_glob(pattern):
        return is_within(pattern, own) or is_within(own, pattern)
    wanted, names = pattern.split("/"), own.split("/")
    for index, (part, name) in enumerate(zip(wanted, names, strict=False)):
        if part == "**":
            sweeps_temp = is_temp_root("/".join(wanted[:index]))
            return not sweeps_temp and any(fnmatch.fnmatchcase(rest, wanted[-1]) for rest in names[index:])
        if not fnmatch.fnmatchcase(name, part) or (name[:1] == "." and part[:1] == "*"):
            return False
    return True
