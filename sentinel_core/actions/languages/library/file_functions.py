"""Paths and files."""

import posixpath

from sentinel_core.actions import marks
from sentinel_core.actions.languages.run import Call, Step
from sentinel_core.actions.languages.values import Thing, Value, derived, is_true, text_of

_SCRATCH = "/tmp/made-by-the-program"


def _is_placed(path: str) -> bool:
    return bool(path) and marks.known(path[0])


def _remove(call: Call, recursive: bool) -> Value:
    call.run.may_change_things()
    first = call.value(0, "path")
    for path in map(text_of, first if isinstance(first, list) else [first]):
        # One file whose name the program works out is its own; an unknown tree is worth a question.
        if not (recursive or marks.known(path)):
            continue
        wanted = next((texts for texts in reversed(call.run.conditions) if texts), [])
        if (wanted and path.endswith("/*")) or (wanted and path == "*"):
            for text in wanted:
                call.scope.delete(path + text if text.startswith(".") else f"{path[:-1]}{text}*", recursive)
        else:
            call.scope.delete(path, recursive)
    return marks.UNKNOWN


def delete(call: Call) -> Value:
    return _remove(call, is_true(call.option("recursive")))


def delete_tree(call: Call) -> Value:
    return _remove(call, True)


def read(call: Call) -> Value:
    path = call.text(0, "path", "file")
    if path in ("0", "/dev/stdin", "php://stdin"):
        return standard_input(call)
    if path.startswith(("http://", "https://")):
        return call.scope.send(path)
    if not _is_placed(path):
        return marks.UNKNOWN
    call.run.files_read.add(call.scope.path(path))
    return derived(call.scope.read(path))


def read_settings(call: Call) -> Value:
    """dotenv's own reader."""
    return call.scope.read(call.text(0, "dotenv_path") or ".env")


def standard_input(call: Call) -> Value:
    return call.run.stdin or marks.UNKNOWN


def _store(call: Call, path: str, text: str, append: bool) -> Value:
    call.run.may_change_things()
    if _is_placed(path):
        # Reading a file and writing it back is how a program edits it.
        is_edit = call.scope.path(path) in call.run.files_read
        call.scope.write(path, text, "append" if append else "edit" if is_edit else "replace")
    return marks.UNKNOWN


def write(call: Call) -> Value:
    appends = text_of(call.option("flag", "mode")).startswith("a") or "append" in call.text(2).lower()
    return _store(call, call.text(0), call.text(1, "data"), appends or "append" in call.method)


def truncate(call: Call) -> Value:
    return _store(call, call.text(0), "", append=False)


def open_file(call: Call) -> Value:
    path = call.text(0, "file", "path")
    mode = text_of(call.option("flags")) or ("w" if "Write" in call.method else call.text(1, "mode"))
    if not set(mode) & set("wax+"):
        return Thing("content", text_of(read(call)))
    _store(call, path, "", append="w" not in mode)
    return Thing("file", path)


def open_descriptor(call: Call) -> Value:
    """Its flags are numbers that cannot be seen here, so it counts as the mildest change."""
    return _store(call, call.text(0), marks.UNKNOWN, append=True)


def write_to_open(call: Call) -> Value:
    return _store(call, call.subject, call.text(0), append=True)


def dump(call: Call) -> Value:
    """`json.dump(data, file)`"""
    file = call.value(1, "fp", "stream")
    if isinstance(file, Thing) and file.name == "file":
        _store(call, file.text, derived(call.value(0)) + call.text(0), append=True)
    elif isinstance(file, Thing) and file.name.startswith("sys.std"):
        call.run.printed.append(derived(call.value(0)))
    return derived(call.value(0))


def like(*command: str, operands: int = 2) -> Step:
    """A function that does what a shell command does with the same operands."""

    def step(call: Call) -> Value:
        call.run.may_change_things()
        paths = [text_of(arg) for arg in call.args[:operands]]
        if len(paths) == operands and all(map(_is_placed, paths)):
            call.scope.run([*command, "--", *paths])
        return marks.UNKNOWN

    return step


move = like("mv")
copy = like("cp", "-r")
link = like("ln", "-s")
make_folder = like("mkdir", "-p", operands=1)


def change_mode(call: Call) -> Value:
    call.run.may_change_things()
    mode = call.text(1, "mode").removeprefix("0o")
    if _is_placed(call.text(0)):
        call.scope.run(["chmod", mode if mode.isdigit() else "u+x", call.text(0)])
    return marks.UNKNOWN


def change_folder(call: Call) -> Value:
    call.scope.cwd = call.scope.path(call.text(0) or marks.UNKNOWN)
    return marks.UNKNOWN


def on_subject(step: Step) -> Step:
    return lambda call: step(call.on_subject())


def as_path(step: Step) -> Step:
    return lambda call: Thing("path", text_of(step(call)))


def join(call: Call) -> Value:
    parts = [text_of(arg) for arg in call.args] or ["."]
    # Node's `join` keeps what came before a leading slash.
    return "/".join(parts) if call.name in ("path.join", "File.join") else posixpath.join(*parts)


def absolute(call: Call) -> Value:
    return call.scope.path(text_of(join(call)))


def expand_home(call: Call) -> Value:
    path = call.text(0)
    for prefix in ("~", "$HOME", "${HOME}"):
        if path == prefix or path.startswith(f"{prefix}/"):
            return call.scope.home + path[len(prefix) :]
    return path


def parent(call: Call) -> Value:
    return parent_of(call.text(0))


def parent_of(path: str) -> str:
    return posixpath.dirname(path.rstrip("/")) or ("." if marks.known(path) else marks.UNKNOWN)


def home(call: Call) -> Value:
    return call.scope.home


def working_folder(call: Call) -> Value:
    return call.scope.cwd


def temp_folder(call: Call) -> Value:
    return "/tmp"


def scratch(call: Call) -> Value:
    call.run.may_change_things()
    return [marks.UNKNOWN, _SCRATCH] if call.method == "mkstemp" else Thing("file", _SCRATCH)


def names_in(call: Call) -> Value:
    return ["*"]


def matching(call: Call) -> Value:
    return [call.text(0, "pathname")]


def paths_in(call: Call) -> Value:
    """`iterdir`, `glob`, `rglob` and `scandir`"""
    pattern = ("**/" if call.method == "rglob" else "") + (call.text(1) or "*")
    return [Thing("path", posixpath.join(call.text(0), pattern))]


def walk(call: Call) -> Value:
    return [[posixpath.join(call.text(0), "**"), ["*"], ["*"]]]
