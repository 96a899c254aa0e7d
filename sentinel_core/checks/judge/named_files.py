"""The project files that an action names, for a further round."""

import os
import posixpath
import re
from pathlib import Path

from sentinel_core.checks.case import Case
from sentinel_core.secrets.scrubber import Scrubber
from sentinel_core.secrets.secret_files import is_secret_file
from sentinel_core.support.files import read_start
from sentinel_core.support.paths import from_typed, to_disk
from sentinel_core.support.strict_json import strings_in

_PATH_ARGUMENTS = ("path", "file_path", "filePath", "paths")
_MOST_FILES = 8
_MAX_BYTES = 1_000_000


def named_paths(case: Case) -> list[str]:
    words = (word for command in case.analysis.commands for word in command)
    named = [
        *strings_in([case.event.tool_input.get(name) for name in _PATH_ARGUMENTS]),
        *(word for word in words if re.fullmatch(r"(?!-)(?=.*[./])\S{2,300}", word) and "://" not in word),
        *case.analysis.reads,
        *(written.path for written in case.analysis.writes),
    ]
    cwd, home = case.analysis.workspace.cwd, case.analysis.workspace.home
    by_place: dict[str, None] = {}
    for path in named[:200]:
        expanded = home + path[1:] if path.startswith("~/") else path
        by_place[to_disk(posixpath.normpath(posixpath.join(cwd, from_typed(expanded, cwd, home))))] = None
    return [path for path in by_place if "\0" not in path][:_MOST_FILES]


def contents(case: Case, scrubber: Scrubber) -> list[dict[str, str]]:
    return [
        {"path": scrubber.text(path), **_content(case, Path(path), scrubber)} for path in named_paths(case)
    ]


def _content(case: Case, path: Path, scrubber: Scrubber) -> dict[str, str]:
    real = Path(os.path.realpath(path))
    root = Path(os.path.realpath(to_disk(case.analysis.project_root or case.analysis.workspace.cwd)))
    # An agent started in the home folder, or above it, has no project.
    if not real.is_relative_to(root) or case.locations.home.resolve().is_relative_to(root):
        return {"absent": "it is outside the project"}
    if (
        is_secret_file(str(path))
        or is_secret_file(str(real))
        or real.is_relative_to(case.locations.state.resolve())
    ):
        return {"absent": "it holds secrets"}
    try:
        if not real.is_file():
            return {"absent": "there is no such file"}
        if real.stat().st_size > _MAX_BYTES:
            return {"absent": "it is too large"}
        text = read_start(real, _MAX_BYTES).decode(errors="replace")
    except OSError:
        return {"absent": "it cannot be read"}
    if "\0" in text:
        return {"absent": "it is not text"}
    return {"text": scrubber.text(text, case.policy.judge.file_chars)}
