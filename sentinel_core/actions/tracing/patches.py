"""The effects of a `*** Begin Patch` text or a unified diff."""

import re

from sentinel_core.actions.effects import Delete, WriteMode
from sentinel_core.actions.tracing.scope import Scope

_HEADER = re.compile(
    r"^ {0,8}\*\*\* (Add|Update|Delete|Move) File: *(.+)(?:\n\*\*\* Move to: *(.+))?|^--- (.+)\n\+\+\+ (.+)",
    re.M,
)


def apply_patch(scope: Scope, text: str) -> None:
    scope.trace.read_only = False
    headers = list(_HEADER.finditer(text))
    added_files = {path for verb, path, _ in map(_files, headers) if verb == "Add"}
    for header, end in zip(headers, [*(later.start() for later in headers[1:]), len(text)], strict=False):
        lines = text[header.end() : end].splitlines()
        added, removed = ("".join(f"{line[1:]}\n" for line in lines if line[:1] == sign) for sign in "+-")
        verb, source, target = _files(header)
        if verb == "Delete":
            if source not in added_files:  # Otherwise it is written anew.
                scope.delete(source)
            continue
        mode: WriteMode = "replace" if verb == "Add" else "edit"
        if target and target != source:
            scope.write(target, added + scope.read(source), sources=[source])
            scope.emit(Delete(scope.path(source), machine=scope.machine, moved_to=scope.path(target)))
        else:
            scope.write(source, added, mode, removed)


def _files(header: re.Match[str]) -> tuple[str, str, str]:
    if header[1]:
        source, _, target = header[2].strip().partition(" -> ")
        return header[1], source, (header[3] or target).strip()
    old, new = (re.sub(r"^[ab]/", "", name.partition("\t")[0].strip()) for name in (header[4], header[5]))
    if new == "/dev/null":
        return "Delete", old, ""
    return "Add" if old == "/dev/null" else "Update", new, ""
