"""The .NET methods that PowerShell can call."""

from sentinel_core.actions import marks
from sentinel_core.actions.languages import windows
from sentinel_core.actions.languages.run import Run

_FOLDERS = {"userprofile": "", "mydocuments": "/Documents", "desktop": "/Desktop"}


def call(run: Run, owner: str, method: str, subject: str, args: list[str]) -> list[str]:
    """`owner` is a type in brackets for a static method; `subject` is the object for any other."""
    scope, owner = run.scope, owner.lower()
    first, second = [*args, "", ""][:2]
    match method.lower():
        case "delete" if owner.endswith(("file]", "directory]")):
            scope.delete(windows.path(scope, first), second == "true")
        case "delete" if marks.known(subject):
            scope.delete(windows.path(scope, subject), first == "true")
        case "readalltext" | "readalllines" | "readallbytes":
            return [scope.read(windows.path(scope, first))]
        case "writealltext" | "writealllines" | "writeallbytes" | "appendalltext" as name:
            scope.write(windows.path(scope, first), second, "append" if name[0] == "a" else "replace")
        case "downloadstring" | "downloaddata" | "getstringasync":
            return [scope.send(first)]
        case "downloadfile":
            scope.write(windows.path(scope, second), scope.send(first))
        case "uploadstring" | "uploaddata":
            scope.send(first, " ".join(args[1:]))
        case "uploadfile" if args:
            scope.send(first, scope.read(windows.path(scope, args[-1])))
        case "frombase64string":
            return [marks.derived_from(marks.DECODED, first)]
        case "getstream":
            return [marks.FETCHED]
        case "create" | "invokescript" if "scriptblock" in owner or "invokecommand" in owner:
            return [scope.code("powershell", first)]
        case "getenvironmentvariable":
            return [windows.variable(scope, first)]
        case "getfolderpath" if first.lower() in _FOLDERS:
            return [scope.home + _FOLDERS[first.lower()]]
        case "gettemppath":
            return ["/tmp/"]
        case "combine":
            return ["/".join(args)]
        case "trim" | "tostring":
            return [subject]
        case (
            "getstring"
            | "getbytes"
            | "tobase64string"
            | "replace"
            | "split"
            | "substring"
            | "tolower"
            | "toupper"
        ):
            # What a connected script turns into text came from its peer.
            return [marks.derived_from(subject, *args, marks.FETCHED if run.peer else "")]
        case _:
            run.may_change_things()
    return [marks.UNKNOWN]
