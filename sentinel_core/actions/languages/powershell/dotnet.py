"""The .NET methods that PowerShell can call."""

from sentinel_core.actions import marks
from sentinel_core.actions.languages import windows, windows_programs
from sentinel_core.actions.languages.run import Run
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.support.word_lists import word_list

_FOLDERS = {
    "userprofile": "",
    "mydocuments": "/Documents",
    "desktop": "/Desktop",
    "applicationdata": "/AppData/Roaming",
    "localapplicationdata": "/AppData/Local",
    "startup": "/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup",
}
_CONVERSIONS = frozenset(
    word_list("getstring getbytes tobase64string replace split substring tolower toupper")
)


def call(run: Run, owner: str, method: str, subject: str, args: list[str]) -> list[str]:
    """`owner` is a type in brackets for a static method; `subject` is the object for any other."""
    scope, owner, method = run.scope, owner.lower(), method.lower()
    if method in ("create", "invokescript") and ("scriptblock" in owner or "invokecommand" in owner):
        return [scope.code("powershell", args[0] if args else "")]
    if method in ("kill", "terminate"):
        windows_programs.end(scope, [subject], f"kill {subject}")
        return []
    result = _file_method(scope, owner, method, subject, args)
    if result is None:
        result = _network_method(scope, method, args)
    if result is None:
        result = _value_method(run, method, subject, args)
    if result is None:
        run.may_change_things()
        return [marks.UNKNOWN]
    return [result]


def _file_method(scope: Scope, owner: str, method: str, subject: str, args: list[str]) -> str | None:
    first, second, *_ = [*args, "", ""]
    match method:
        case "delete" if owner.endswith(("file]", "directory]")):
            scope.delete(windows.path(scope, first), second == "true")
        case "delete" if marks.known(subject):
            scope.delete(windows.path(scope, subject), first == "true")
        case "readalltext" | "readalllines" | "readallbytes":
            return scope.read(windows.path(scope, first))
        case "writealltext" | "writealllines" | "writeallbytes":
            scope.write(windows.path(scope, first), second, "replace")
        case "appendalltext":
            scope.write(windows.path(scope, first), second, "append")
        case _:
            return None
    return marks.UNKNOWN


def _network_method(scope: Scope, method: str, args: list[str]) -> str | None:
    url, file, *_ = [*args, "", ""]
    match method:
        case "downloadstring" | "downloaddata" | "getstringasync":
            return scope.send(url)
        case "downloadfile":
            scope.write(windows.path(scope, file), scope.send(url))
        case "uploadstring" | "uploaddata":
            scope.send(url, " ".join(args[1:]))
        case "uploadfile" if args:
            scope.send(url, scope.read(windows.path(scope, args[-1])))
        case "getstream":
            return marks.FETCHED
        case _:
            return None
    return marks.UNKNOWN


def _value_method(run: Run, method: str, subject: str, args: list[str]) -> str | None:
    first = args[0] if args else ""
    match method:
        case "frombase64string":
            return marks.derived_from(marks.DECODED, first)
        case "getenvironmentvariable":
            return windows.variable(run.scope, first)
        case "getfolderpath" if first.lower() in _FOLDERS:
            return run.scope.home + _FOLDERS[first.lower()]
        case "gettemppath":
            return "/tmp/"
        case "combine":
            return "/".join(args)
        case "trim" | "tostring":
            return subject
        case _ if method in _CONVERSIONS:
            # What a connected script turns into text came from its peer.
            return marks.derived_from(subject, *args, marks.FETCHED if run.peer else "")
    return None
