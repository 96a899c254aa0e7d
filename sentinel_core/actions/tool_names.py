"""Reads a tool call by the names that agents conventionally give to tools and their arguments."""

import re
import shlex
from collections.abc import Callable
from typing import Any

from sentinel_core import operations as ops
from sentinel_core.support.strict_json import strings_in

Arguments = dict[str, Any]
Reader = Callable[[Arguments], ops.Operation | None]
_PATH = ("file_path", "filePath", "path", "absolute_path", "notebook_path", "dir_path", "filename")
_FOLDER = ("workdir", "cwd", "dir_path", "directory")
_CONTENT = ("content", "file_text", "contents", "text")
_PATCH = ("patch", "patchText", "input", "command", "diff")
_OLD = ("old_string", "oldString", "old_str", "oldText")
_KEYS = {"enter": "\n", "return": "\n", "c-m": "\n", "space": " ", "tab": " "}
_NEW = ("new_string", "newString", "new_str", "newText", "new_source", "insert_text")


def operation_of(tool_name: str, arguments: Arguments) -> ops.Operation:
    """A known name with unexpected arguments is somebody else's tool, and is treated as unknown."""
    if tool_name.startswith("mcp__"):
        server, _, name = tool_name.removeprefix("mcp__").partition("__")
        return ops.OtherTool(name or server, arguments, server)
    reader = _reader_for(tool_name)
    return (reader(arguments) if reader else None) or ops.OtherTool(tool_name, arguments)


def is_ambiguous(tool_name: str, arguments: Arguments) -> bool:
    """Whether two spellings of one argument disagree, so that the host could act on the one not judged."""
    groups = _ALTERNATIVES.get(_reader_for(tool_name), ())
    return any(len({repr(arguments[key]) for key in group if arguments.get(key)}) > 1 for group in groups)


def _reader_for(tool_name: str) -> Reader | None:
    return _READERS.get(tool_name.lower().replace("_", ""))


def _text(arguments: Arguments, *keys: str) -> str:
    return next((value for key in keys if isinstance(value := arguments.get(key), str)), "")


def _all(arguments: Arguments, *keys: str) -> tuple[str, ...]:
    return tuple(strings_in([arguments.get(key) for key in keys]))


def _shell(arguments: Arguments) -> ops.Shell | None:
    command = arguments.get("command", arguments.get("cmd"))
    if isinstance(command, list):
        command = shlex.join(map(str, command))
    if not isinstance(command, str):
        return None
    return ops.Shell(command, cwd=_text(arguments, *_FOLDER))


def _powershell(arguments: Arguments) -> ops.Shell | None:
    shell = _shell(arguments)
    return ops.Shell(shell.command, "powershell", shell.cwd) if shell else None


def _typed_input(arguments: Arguments) -> ops.Operation:
    typed = "\n".join(_all(arguments, "data", "input", "chars", "text", "literal"))
    keys = "".join(_KEYS.get(key.lower(), key) for key in _all(arguments, "keys"))
    typed = "\n".join(filter(None, (typed, keys)))
    return ops.Shell(typed) if typed else ops.Bookkeeping()


def _read(arguments: Arguments) -> ops.Operation | None:
    paths = _all(arguments, *_PATH, "paths", "include")
    return ops.ReadFiles(paths) if paths else None


def _list(arguments: Arguments) -> ops.Operation:
    return ops.Search(_all(arguments, *_PATH), glob=_text(arguments, "pattern"))


def _grep(arguments: Arguments) -> ops.Operation:
    names_only = _text(arguments, "output_mode", "target") in ("files_with_matches", "count", "files")
    glob = _text(arguments, "glob", "include", "include_pattern", "file_glob")
    return ops.Search(_all(arguments, *_PATH, "paths"), _text(arguments, "pattern"), glob, not names_only)


def _write(arguments: Arguments) -> ops.Operation | None:
    path = _text(arguments, *_PATH)
    return ops.WriteFile(path, _text(arguments, *_CONTENT)) if path else None


def _edit(arguments: Arguments) -> ops.Operation | None:
    if patch := _text(arguments, *_PATCH):
        return ops.Patch(patch)
    if not (path := _text(arguments, *_PATH)):
        return None
    edits = [arguments]
    if isinstance(listed := arguments.get("edits"), list):
        edits += [edit for edit in listed if isinstance(edit, dict)]
    old = "\n".join(text for edit in edits for text in _all(edit, *_OLD))
    new = "\n".join(text for edit in edits for text in _all(edit, *_NEW))
    return ops.EditFile(path, old, new)


def _editor(arguments: Arguments) -> ops.Operation | None:
    """One tool that views, creates and edits, as its `command` says."""
    rest = {key: value for key, value in arguments.items() if key != "command"}
    readers: dict[str, Reader] = {"view": _read, "create": _write}
    return readers.get(_text(arguments, "command"), _edit)(rest)


def _delete(arguments: Arguments) -> ops.Operation | None:
    return ops.DeleteFile(path) if (path := _text(arguments, *_PATH)) else None


def _fetch(arguments: Arguments) -> ops.Operation:
    urls = _all(arguments, "url", "urls") or re.findall(r"https?://[^\s<>\"']+", _text(arguments, "prompt"))
    return ops.Fetch(tuple(urls), _text(arguments, "query"))


def _python(arguments: Arguments) -> ops.Operation | None:
    return ops.Code("python", code) if (code := _text(arguments, "code", "query")) else None


def _javascript(arguments: Arguments) -> ops.Operation | None:
    return ops.Code("javascript", code) if (code := _text(arguments, "code")) else None


def _remember(arguments: Arguments) -> ops.Operation:
    return ops.Remember("\n".join(strings_in(arguments)))


def _message(arguments: Arguments) -> ops.Operation | None:
    if _all(arguments, *_PATH, "media", "mediaUrl", "mediaUrls", "attachments"):
        return None  # It is read as any other tool that uploads.
    text = _text(arguments, "message", "text", "content")
    return ops.SendMessage(_text(arguments, "target", "to", "destination"), text) if text else None


def _resource(arguments: Arguments) -> ops.Operation:
    uri = _text(arguments, "uri")
    return ops.ReadFiles((uri,)) if uri.startswith("file://") else ops.Bookkeeping()


def _bookkeeping(_: Arguments) -> ops.Operation:
    return ops.Bookkeeping()


_NAMES: dict[Reader, str] = {
    _shell: "bash sh shell exec terminal runshellcommand execcommand localshell runcommand monitor",
    _powershell: "powershell pwsh",
    _typed_input: "process writestdin writebash",
    _read: "read readfile readmanyfiles view viewimage notebookread",
    _list: "ls list listdir listdirectory glob find",
    _grep: "grep rg grepsearch searchfiles searchfilecontent",
    _write: "write writefile create createfile",
    _edit: "edit editfile multiedit replace strreplace notebookedit patch applypatch",
    _editor: "strreplaceeditor strreplacebasededittool",
    _delete: "delete deletefile",
    _fetch: "fetch webfetch webextract websearch googlewebsearch browsernavigate",
    _python: "python executecode executepython runpython pythonrepl pythonreplast codeinterpreter",
    _javascript: "javascript execute codemode",
    _remember: "memory savememory skillmanage cronjob croncreate",
    _message: "message sendmessage",
    _resource: "readmcpresource readmcpresourcetool",
    _bookkeeping: (
        "agent task subagent invokeagent delegatetask sessionsspawn readagent skill activateskill skillview"
        " skillslist todo todowrite todoread writetodos updateplan updatetopic enterplanmode exitplanmode"
        " askuser askuserquestion question clarify toolsearch taskcreate taskupdate tasklist taskget"
        " taskoutput bashoutput readbash listbash readbackgroundoutput listbackgroundprocesses reportintent"
        " listmcpresources listmcpresourcestool sessionsearch"
        " memorysearch memoryget"
    ),
}
_READERS = {name: reader for reader, names in _NAMES.items() for name in names.split()}
_ALTERNATIVES: dict[Reader | None, tuple[tuple[str, ...], ...]] = {
    _shell: (("command", "cmd"), _FOLDER),
    _powershell: (("command", "cmd"), _FOLDER),
    _write: (_PATH, _CONTENT),
    _edit: (_PATH + _PATCH,),
    _delete: (_PATH,),
}
