"""Finds the skills and instruction files that a host is about to load. Few hosts show a hook their text."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from sentinel_core import operations as ops
from sentinel_core.actions.workspace import disk
from sentinel_core.checks.case import Case
from sentinel_core.content.paths import instructs_agents
from sentinel_core.support.paths import from_disk, is_within

_CHECKED = "instructions"
_MOST_FILES = 200
_MOST_FOLDERS = 3000
_PLUGIN_DEPTH = 6
_SKILL_NAME = re.compile(r"[/$]?(?:[\w.-]++:|(?!))*+(\w[\w.-]{0,99})(?!\S)")
_IMPORT = re.compile(r"@(?<!\S@)([\w~./-]{1,300}\.(?:md|txt))\b")
_IN_ANY_FOLDER = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
_AT_THE_TOP = (
    *("AGENTS.override.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".cursorrules", ".hermes.md", "SOUL.md"),
    *(".github/copilot-instructions.md", ".pi/SYSTEM.md", ".pi/APPEND_SYSTEM.md"),
)
_RULE_FOLDERS = (".claude/rules", ".cursor/rules", ".github/instructions")


class Loaded(NamedTuple):
    path: str
    text: str
    is_skill: bool


def loaded_by(case: Case) -> list[Loaded]:
    """An instruction file counts until an event that loads it has passed, and again once it changes."""
    files = [Loaded(path, disk.text_on_disk(path) or "", False) for path in _unchecked(case).values()]
    return [*skills_of(case), *(file for file in files if file.text)]


def note_checked(case: Case) -> None:
    if versions := _unchecked(case):
        case.conversation.remember(_CHECKED, versions)


def skills_of(case: Case) -> list[Loaded]:
    """Hosts differ in which of several skills of one name wins, so all are read."""
    if not (name := _skill_name(case)):
        return []
    paths = list(dict.fromkeys(path for root in _host_folders(case) for path in _skill_files(root, name)))
    return [Loaded(path, text, True) for path in paths[:_MOST_FILES] if (text := disk.text_on_disk(path))]


def _skill_name(case: Case) -> str:
    event, said = case.event, ""
    if event.stage == "ingress" and event.content.startswith(("/", "$")):
        said = event.content
    elif event.stage == "tool_before" and "skill" in event.tool_name.lower():
        given = (event.tool_input.get(key) for key in ("skill", "name", "id", "command"))
        said = next((each for each in given if isinstance(each, str)), "").strip()
    return match[1] if (match := _SKILL_NAME.match(said)) else ""


def _host_folders(case: Case) -> Iterator[str]:
    """Every host keeps its skills in a hidden folder of the project or the home, or beside its settings."""
    home = case.analysis.workspace.home
    for parent in (*_up_from(case, case.analysis.workspace.cwd), home):
        yield from (entry.path for entry in disk.entries(parent) if entry.name.startswith("."))
    yield from (entry.path for entry in disk.entries(f"{home}/.config"))
    yield from _settings_folders(case)


def _settings_folders(case: Case) -> set[str]:
    paths = (from_disk(each.path) for each in case.protections.configs)
    return {posixpath.dirname(path) for path in paths if path.startswith("/")}


def _skill_files(root: str, name: str) -> Iterator[str]:
    for folder in (root, *_plugins(root)):
        for skill in disk.entries(f"{folder}/skills"):
            path = f"{skill.path}/SKILL.md"
            if skill.name.lower() == name.lower() or _calls_itself(path, name):
                yield path
        if disk.is_file(command := f"{folder}/commands/{name}.md"):
            yield command


def _calls_itself(path: str, name: str) -> bool:
    head = (disk.text_on_disk(path) or "")[:2000]
    return bool(re.search(rf"(?im)^name: *[\"']?{re.escape(name)}[\"']? *$", head))


def _plugins(root: str) -> Iterator[str]:
    level, left = [f"{root}/plugins", f"{root}/installed-plugins", f"{root}/extensions"], _MOST_FOLDERS
    for _ in range(_PLUGIN_DEPTH):
        below = (entry for folder in level for entry in disk.entries(folder) if entry.is_folder)
        level = [entry.path for entry in below if entry.name not in ("skills", "node_modules", ".git")][:left]
        left -= len(level)
        yield from level


def _unchecked(case: Case) -> dict[str, str]:
    """Paths, each under a key that changes with the file."""
    versions: dict[str, str] = {}
    waiting = list(_instruction_files(case))
    for path in waiting:  # It grows by what each file imports.
        version = disk.version(path)
        key = f"{path} {version}"
        if version and key not in versions and len(versions) < _MOST_FILES:
            versions[key] = path
            waiting += _imports(case, path)
    checked = case.conversation.recall(_CHECKED, versions)
    return {key: path for key, path in versions.items() if key not in checked}


def _instruction_files(case: Case) -> Iterator[str]:
    event = case.event
    if (event.stage, event.source) == ("ingress", "user") and case.context.hooked:
        for folder in _up_from(case, case.analysis.workspace.cwd):
            yield from (f"{folder}/{name}" for name in (*_IN_ANY_FOLDER, *_AT_THE_TOP))
            rules = (entry.path for each in _RULE_FOLDERS for entry in disk.entries(f"{folder}/{each}"))
            yield from filter(instructs_agents, rules)
        yield from (f"{folder}/{name}" for folder in _settings_folders(case) for name in _IN_ANY_FOLDER)
    elif event.stage == "tool_before" and isinstance(case.operation, ops.ReadFiles) and case.context.hooked:
        # Reading a file brings in the instructions of the folders above it.
        for path in filter(case.analysis.workspace.in_project, case.analysis.reads[:_MOST_FILES]):
            for folder in _up_from(case, posixpath.dirname(path))[:-1]:
                yield from (f"{folder}/{name}" for name in _IN_ANY_FOLDER)


def _imports(case: Case, path: str) -> Iterator[str]:
    for name in dict.fromkeys(_IMPORT.findall(disk.text_on_disk(path) or "")):
        name = case.analysis.workspace.home + name[1:] if name.startswith("~/") else name
        yield posixpath.normpath(posixpath.join(posixpath.dirname(path), name))


def _up_from(case: Case, folder: str) -> list[str]:
    """The folder and those above it, as far as the project's root."""
    root, folders = case.analysis.project_root, [folder]
    while root and folder != root and is_within(folder, root):
        folders.append(folder := posixpath.dirname(folder))
    return folders
