"""What each cmdlet does. Anything else is a native program."""

from collections.abc import Callable

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Destroy
from sentinel_core.actions.languages import windows, windows_programs
from sentinel_core.actions.languages.powershell import filters
from sentinel_core.actions.languages.run import Run
from sentinel_core.actions.services import http
from sentinel_core.actions.tracing import scripts
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import disk
from sentinel_core.support.word_lists import word_list

_SWITCHES = frozenset(
    word_list(
        "recurse force whatif confirm append raw file directory hidden usebasicparsing nonewline passthru"
        " wait verbose nonewwindow noclobber simplematch casesensitive quiet useb rf fr"
    )
)
_LOOKS = (
    "get-",
    "test-",
    "select-",
    "sort-",
    "format-",
    "measure-",
    "convertto-",
    "convertfrom-",
    "group-",
    "compare-",
)
_LOOKING_ALIASES = frozenset(
    word_list("select sort ft fl measure group out-string out-host pwd gl split-path start-sleep")
)
# What `Remove-` takes out of the session, and not out of the world.
_SESSION_NOUNS = frozenset(
    word_list("variable module job psdrive pssession alias event psbreakpoint typedata")
)
_ALL_BELOW = "/**/*"


class Cmdlet:
    def __init__(self, run: Run, name: str, arguments: list[list[str]], given: list[str] | None) -> None:
        self.run = run
        self.scope = run.scope
        self.name = name
        self.arguments = arguments
        self.given = given or []
        self.named: dict[str, list[str]] = {}
        self.positional: list[list[str]] = []
        rest = iter(arguments)
        for argument in rest:
            text = argument[0] if argument else ""
            if len(text) < 2 or text[0] != "-":
                self.positional.append(argument)
                continue
            parameter, colon, value = text.lstrip("-").partition(":")
            parameter = parameter.lower()
            is_switch = any(switch.startswith(parameter) for switch in _SWITCHES)
            self.named[parameter] = [value] if colon else ["true"] if is_switch else next(rest, [])

    def values(self, *names: str, position: int | None = None) -> list[str]:
        """Parameters may be shortened to any prefix."""
        for given, values in self.named.items():
            if given and any(name.startswith(given) for name in names) and values != ["true"]:
                return values
        return self.positional[position] if position is not None and position < len(self.positional) else []

    def is_on(self, switch: str) -> bool:
        return any(
            given and switch.startswith(given) and values != ["false"] for given, values in self.named.items()
        )

    def paths(self) -> list[str]:
        paths = self.values("path", "literalpath", "filepath", position=0) or self.given
        return [windows.path(self.scope, path) for path in paths]


def _narrowed(cmdlet: Cmdlet, folder: str) -> list[str]:
    below = "/**/" if cmdlet.is_on("recurse") else "/"
    return [folder.removesuffix("/*") + below + pattern for pattern in cmdlet.values("filter", "include")]


def _selected(cmdlet: Cmdlet, listings: list[str]) -> list[str]:
    if patterns := cmdlet.values("exclude"):
        listings = filters.leave_out(cmdlet.scope, listings, patterns)
    if cmdlet.is_on("directory"):
        return filters.keep(cmdlet.scope, listings, disk.is_folder)
    return filters.keep(cmdlet.scope, listings, disk.is_file) if "file" in cmdlet.named else listings


def _remove(cmdlet: Cmdlet) -> list[str]:
    recursive = cmdlet.is_on("recurse") or bool({"rf", "fr"} & cmdlet.named.keys())
    more = [windows.path(cmdlet.scope, path) for paths in cmdlet.positional[1:] for path in paths]
    for path in cmdlet.paths() + more:
        if path.lower().startswith(("hklm:", "hkcu:")):
            windows.administer(cmdlet.scope, f"reg delete {path}")
        elif not path.lower().startswith(("env:", "alias:", "function:", "variable:")) and path not in (
            "/s",
            "/q",
        ):
            for selected in _selected(cmdlet, _narrowed(cmdlet, path) or [path]):
                _delete(cmdlet.scope, selected, recursive)
    return []


def _delete(scope: Scope, path: str, recursive: bool) -> None:
    if path.endswith(_ALL_BELOW):
        path, recursive = path.removesuffix(_ALL_BELOW) + "/*", True
    windows.delete(scope, path, recursive)


def _list(cmdlet: Cmdlet) -> list[str]:
    listed = []
    for path in cmdlet.paths() or cmdlet.values("name") or ["."]:  # `-Name` is a switch, and a path follows.
        if path.lower().startswith("env:"):
            name = path[4:].strip("/")
            listed.append(
                marks.ENVIRONMENT if not name or "*" in name else windows.variable(cmdlet.scope, name)
            )
        elif "*" in path or cmdlet.name in ("get-item", "gi", "resolve-path"):
            listed += _narrowed(cmdlet, path) or [path]
        else:
            below = "/**/" if cmdlet.is_on("recurse") else "/"
            patterns = [path + below + pattern for pattern in cmdlet.values(position=1) or ["*"]]
            listed += _narrowed(cmdlet, path) or patterns
    return _selected(cmdlet, listed)


def _list_processes(cmdlet: Cmdlet) -> list[str]:
    if cmdlet.values("id", "pid"):
        return [marks.UNKNOWN]
    return list(map(windows.process, cmdlet.values("name", "processname", position=0) or ["*"]))


def _query(cmdlet: Cmdlet) -> list[str]:
    query = " ".join(word for argument in cmdlet.arguments for word in argument)
    is_of_processes = "win32_process" in query.lower().split()
    return windows_programs.queried_processes(query) if is_of_processes else [marks.UNKNOWN]


def _stop(cmdlet: Cmdlet) -> list[str]:
    names = cmdlet.values("name", "processname")
    processes = [
        *map(windows.process, names),
        *cmdlet.values("id", "inputobject", position=0),
    ] or cmdlet.given
    line = " ".join(("stop-process", *processes))
    if not windows.administer(cmdlet.scope, line):
        windows_programs.end(cmdlet.scope, processes, line)
    return []


def _read(cmdlet: Cmdlet) -> list[str]:
    return [cmdlet.scope.read(path) for path in cmdlet.paths()]


def _search(cmdlet: Cmdlet) -> list[str]:
    paths = cmdlet.values("path", "literalpath", position=0 if cmdlet.values("pattern") else 1)
    found = [cmdlet.scope.read(windows.path(cmdlet.scope, path)) for path in paths]
    return [] if cmdlet.is_on("quiet") else [marks.derived_from(*found, *cmdlet.given)]


def _write(cmdlet: Cmdlet) -> list[str]:
    text = "\n".join(cmdlet.values("value", "inputobject", position=1) or cmdlet.given)
    appends = cmdlet.name in ("add-content", "ac") or cmdlet.is_on("append")
    for path in cmdlet.values("path", "literalpath", "filepath", position=0):
        path = windows.path(cmdlet.scope, path)
        was_read = any(
            getattr(effect, "path", "") == cmdlet.scope.path(path) for effect, _ in cmdlet.scope.trace.effects
        )
        cmdlet.scope.write(path, text, "append" if appends else "edit" if was_read else "replace")
    return []


def _new(cmdlet: Cmdlet) -> list[str]:
    kind = "".join(cmdlet.values("itemtype", "type")).lower()
    if kind in ("junction", "symboliclink"):
        windows.link(cmdlet.scope, "".join(cmdlet.paths()), "".join(cmdlet.values("target", "value")))
    elif kind == "directory" or cmdlet.name in ("mkdir", "md"):
        cmdlet.scope.run(["mkdir", "-p", *cmdlet.paths()])
    elif cmdlet.is_on("force") or cmdlet.values("value"):
        _write(cmdlet)
    cmdlet.run.may_change_things()
    return []


def _transfer(*command: str) -> Callable[[Cmdlet], list[str]]:
    def step(cmdlet: Cmdlet) -> list[str]:
        position = 0 if cmdlet.given or cmdlet.values("path", "literalpath") else 1
        targets = [
            windows.path(cmdlet.scope, path) for path in cmdlet.values("destination", position=position)
        ]
        cmdlet.scope.run([*command, "--", *(cmdlet.given or cmdlet.paths()), *(targets or ["."])])
        return []

    return step


def _rename(cmdlet: Cmdlet) -> list[str]:
    position = 0 if cmdlet.given or cmdlet.values("path", "literalpath") else 1
    name = windows.path(cmdlet.scope, "".join(cmdlet.values("newname", position=position)))
    for path in cmdlet.given or cmdlet.paths():
        windows.rename(cmdlet.scope, path, name)
    return []


def _change_folder(cmdlet: Cmdlet) -> list[str]:
    cmdlet.scope.cwd = cmdlet.scope.path((cmdlet.paths() or [cmdlet.scope.home])[0])
    return []


def _request(cmdlet: Cmdlet) -> list[str]:
    scope = cmdlet.scope
    url = "".join(cmdlet.values("uri", "source", position=0))
    files = [scope.read(windows.path(scope, path)) for path in cmdlet.values("infile")]
    body = " ".join(cmdlet.values("body", "form") + files + cmdlet.given)
    http.request(scope, "".join(cmdlet.values("method")) or "GET", url, body)
    answer = scope.send(url, body, " ".join(cmdlet.values("headers", "token")))
    for path in (saved := cmdlet.values("outfile", "destination")):
        scope.write(windows.path(scope, path), answer)
    return [] if saved else [answer]


def _evaluate(cmdlet: Cmdlet) -> list[str]:
    return [cmdlet.scope.code("powershell", "\n".join(cmdlet.values("command", position=0) or cmdlet.given))]


def _start(cmdlet: Cmdlet) -> list[str]:
    arguments = " ".join(cmdlet.values("argumentlist", "args", position=1))
    return [cmdlet.scope.code("powershell", f"& '{path}' {arguments}") for path in cmdlet.paths()]


def _new_object(cmdlet: Cmdlet) -> list[str]:
    words = " ".join(word for argument in cmdlet.arguments for word in argument)
    if "tcpclient" in words.lower():
        cmdlet.run.peer = words
    cmdlet.run.may_change_things()
    return [marks.UNKNOWN]


def _show(cmdlet: Cmdlet) -> list[str]:
    return [word for argument in cmdlet.positional for word in argument] or cmdlet.given


def _join(cmdlet: Cmdlet) -> list[str]:
    parts = [
        *cmdlet.values("path"),
        *(word for one in cmdlet.positional for word in one),
        *cmdlet.values("childpath"),
    ]
    return ["/".join(parts)]


_TABLE: dict[Callable[[Cmdlet], list[str]], str] = {
    _remove: "remove-item ri rm del erase rd rmdir",
    _list: "get-childitem gci ls dir get-item gi resolve-path",
    _read: "get-content gc cat type import-csv",
    _search: "select-string sls",
    _write: "set-content add-content ac out-file clear-content clc tee-object export-csv",
    _new: "new-item ni mkdir md",
    _transfer("cp", "-r"): "copy-item cpi cp copy",
    _transfer("mv"): "move-item mi mv move",
    _rename: "rename-item ren rni",
    _list_processes: "get-process gps ps",
    _query: "get-ciminstance gcim get-wmiobject gwmi",
    _stop: "stop-process spps kill",
    _change_folder: "set-location sl cd chdir push-location pushd",
    _request: "invoke-webrequest iwr invoke-restmethod irm start-bitstransfer",
    _evaluate: "invoke-expression iex",
    _start: "start-process saps start",
    _new_object: "new-object",
    _show: "write-output echo write write-host write-error write-warning",
    _join: "join-path",
    lambda _: []: "out-null",
}
_CMDLETS = {name: step for step, names in _TABLE.items() for name in names.split()}


def run(program: Run, name: str, arguments: list[list[str]], given: list[str] | None) -> list[str]:
    cmdlet = Cmdlet(program, name.lower().rpartition("management\\")[2], arguments, given)
    scope = program.scope
    if "whatif" in cmdlet.named and cmdlet.is_on("whatif"):
        return []
    words = [word for argument in arguments for word in argument]
    if step := _CMDLETS.get(cmdlet.name):
        scope.note_start((cmdlet.name, *words))
        return step(cmdlet)
    if (cmdlet.name.startswith(_LOOKS) and cmdlet.name != "format-volume") or cmdlet.name in _LOOKING_ALIASES:
        if "-AsPlainText" in words and "secret" in cmdlet.name:
            return [scope.secret(name)]
        picks_some = cmdlet.values("first", "last") and windows.process_names(cmdlet.given)
        return given if given and not picks_some else [marks.UNKNOWN]
    return _run_other(cmdlet, name, words, None if given is None else "\n".join(given))


def _run_other(cmdlet: Cmdlet, name: str, words: list[str], stdin: str | None) -> list[str]:
    """A script, a cmdlet that no table names, or a native program."""
    scope = cmdlet.scope
    path = windows.path(scope, name)
    if cmdlet.name.endswith(".ps1"):
        return [scripts.follow(scope, path, stdin, lambda text: scope.code("powershell", text, stdin, words))]
    verb, _, noun = cmdlet.name.partition("-")
    if windows.process_names(cmdlet.given) and (verb == "remove" or "terminate" in map(str.lower, words)):
        windows_programs.end(scope, cmdlet.given, " ".join((name, *cmdlet.given)))
        return []
    if windows.administer(scope, " ".join((cmdlet.name, *words))):
        return []
    if verb == "remove" and noun not in _SESSION_NOUNS:
        scope.emit(Destroy("service.destructive-verb", " ".join((name, *words))))
    return [scope.run([path, *(windows.argument(scope, word) for word in words)], stdin)]
