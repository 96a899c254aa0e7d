"""A light reading of Ruby, Perl, PHP and the like: known functions, called with strings and variables."""

import posixpath
import re
from collections.abc import Sequence
from functools import partial

from sentinel_core.actions import marks
from sentinel_core.actions.languages.library import file_functions, network, processes
from sentinel_core.actions.languages.run import Call, Run, by_name
from sentinel_core.actions.languages.values import Value, derived, text_of, unescaped
from sentinel_core.actions.tracing import scripts
from sentinel_core.actions.tracing.scope import Scope

_TOKEN = re.compile(
    r"""(?P<comment>(?<![$\w])\#[^\n]*|^[ \t]*(?://|--)[^\n]*)
    |(?P<text>'[^'\\]*(?:\\.[^'\\]*)*'?|"[^"\\]*(?:\\.[^"\\]*)*"?)
    |(?P<command>`[^`]*`?|(?:%x|\bqx)(?:\([^)]*\)?|\{[^}]*\}?|\[[^\]]*\]?|/[^/]*/?))
    |(?P<quoted>(?:%[qQ]|\bqq?)(?:\([^)]*\)?|\{[^}]*\}?))
    |(?P<variable>\$?_?(?:ENV|SERVER)[\[{]['"]?\w+['"]?[\]}])
    |(?P<name>[$@%]?[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*)
    |\d+|[=!<>]=|=[>~]|[^ \t\r]""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_INTERPOLATION = re.compile(r"#\{([^{}]{1,80})\}|(\$ENV\{\w+\}|\$[A-Za-z_]\w*)")
_ENDS_STATEMENT = frozenset(
    (";", "\n", "{", "}", "if", "unless", "or", "and", "do", "end", "then", "for", "foreach")
)
_ENDINGS = {"ruby": ".rb", "lua": ".lua"}
_MAX_DEPTH = 40


def _open(call: Call) -> Value:
    """Perl puts the handle first and the mode before the path."""
    if call.run.language != "perl":
        return file_functions.open_file(call) if "://" not in call.text(0) else file_functions.read(call)
    target = "".join(map(text_of, call.args[1:]))
    mode = "a" if target.startswith(">>") else "w" if target.startswith(">") else "r"
    if target.startswith("|") or target.endswith("|"):
        return processes.shell(Call(call.run, call.name, [target.strip("|-")]))
    return file_functions.open_file(Call(call.run, call.name, [target.lstrip("<> "), mode]))


def _delete_each(call: Call) -> Value:
    one_file = call.method in ("unlink", "delete", "rm", "rm_f", "remove") and call.run.language not in (
        "rscript",
        "julia",
    )
    step = file_functions.delete if one_file else file_functions.delete_tree
    return step(
        Call(
            call.run,
            call.name,
            [[one for arg in call.args for one in (arg if isinstance(arg, list) else [arg])]],
        )
    )


def _copy(call: Call) -> Value:
    if "://" not in call.text(0):
        return file_functions.copy(call)
    call.scope.write(call.text(1), call.scope.send(call.text(0)))
    return marks.UNKNOWN


def _include(call: Call) -> Value:
    if call.text(0).startswith(("http://", "https://")):
        call.scope.check_origin(call.scope.send(call.text(0)))
        return marks.UNKNOWN
    scope, language = call.scope, call.run.language
    # PHP's `__DIR__ . "/a.php"` comes as an unknown start.
    name = marks.replaced(call.text(0), ".")
    folder = posixpath.dirname(scope.trace.open_scripts[-1]) if scope.trace.open_scripts else scope.cwd
    path = scope.path(posixpath.join(folder, name if "." in name[2:] else name + _ENDINGS.get(language, "")))
    if path not in scope.trace.executed and scope.source_of(path) is not None:
        scripts.follow(scope, path, None, lambda text: scope.code(language, text))
    return marks.UNKNOWN


def _map(call: Call) -> Value:
    """PHP's `array_map("unlink", paths)`"""
    return (
        _delete_each(Call(call.run, "unlink", call.args[1:])) if call.text(0) == "unlink" else marks.UNKNOWN
    )


_STEPS = by_name(
    {
        _map: "array_map",
        _copy: "copy download.file",
        _include: "source include require include_once require_once require_relative dofile",
        _delete_each: "unlink File.delete File.unlink FileUtils.rm FileUtils.rm_f os.remove rmtree"
        " remove_tree File.Path.rmtree File.Path.remove_tree rm_rf FileUtils.rm_rf FileUtils.rm_r"
        " FileUtils.rmtree FileUtils.remove_dir FileUtils.remove_entry FileUtils.remove_entry_secure",
        processes.spawn: "system spawn Kernel.system Kernel.exec Process.spawn Open3.capture2 Open3.capture3"
        " Open3.popen3",
        processes.shell: "script shell_exec passthru popen proc_open IO.popen os.execute io.popen readpipe",
        processes.evaluate: "eval instance_eval loadstring",
        file_functions.read: "File.read File.readlines IO.read file_get_contents read_file URI.open",
        file_functions.write: "File.write IO.write file_put_contents write_file",
        file_functions.truncate: "File.truncate",
        file_functions.move: "rename File.rename FileUtils.mv os.rename",
        file_functions.copy: "FileUtils.cp FileUtils.cp_r",
        file_functions.change_folder: "chdir Dir.chdir",
        file_functions.home: "Dir.home homedir",
        file_functions.join: "File.join",
        file_functions.expand_home: "File.expand_path",
        file_functions.matching: "glob Dir.glob Dir",
        file_functions.scratch: "Dir.mktmpdir tempdir tempnam sys_get_temp_dir",
        _open: "open fopen File.open io.open",
        processes.show: "print puts p pp say echo printf print_r var_dump",
        processes.variable: "getenv os.getenv ENV.fetch",
        processes.decoded: "base64_decode decode_base64 MIME.Base64.decode_base64 Base64.decode64 hex2bin"
        " gzinflate",
        network.request: "Net.HTTP.get Net.HTTP.post Net.HTTP.post_form get LWP.Simple.get",
        processes.same: "URI URI.parse sprintf",
        network.connect: "TCPSocket.new TCPSocket.open fsockopen stream_socket_client IO.Socket.INET.new"
        " IO.Socket.INET sockaddr_in",
    }
)


class _Reader:
    def __init__(self, run: Run, source: str) -> None:
        self.run = run
        self.tokens: list[tuple[str | None, str]] = []
        for count, found in enumerate(_TOKEN.finditer(source)):
            run.scope.trace.spend(count % 2)  # Two tokens make a step.
            if found.lastgroup != "comment":
                self.tokens.append((found.lastgroup, found[0]))
        self.at = 0
        self.variables: dict[str, Value] = {}

    def read(self) -> str:
        self.run.may_change_things()
        while self.at < len(self.tokens):
            self.arguments(0)
            self.at += 1
        return self.run.finish()

    def peek(self) -> str:
        return self.tokens[self.at][1] if self.at < len(self.tokens) else ";"

    def arguments(self, depth: int) -> list[Value]:
        """Up to a closing bracket or the end of the statement. What stands side by side is joined."""
        groups: list[list[Value]] = [[]]
        while (token := self.peek()) not in _ENDS_STATEMENT and token not in (")", "]"):
            kind = self.tokens[self.at][0]
            self.at += 1
            if token == ",":
                groups.append([])
            elif token in ("(", "[") and depth < _MAX_DEPTH:
                groups[-1].append(self.bracketed(depth))
            elif kind:
                groups[-1].append(self.term(kind, token, depth))
        values = [group[0] if len(group) == 1 else "".join(map(text_of, group)) for group in groups if group]
        self.run.scope.trace.spend(0, sum(len(value) for value in values if isinstance(value, str)))
        return values

    def bracketed(self, depth: int) -> list[Value]:
        values = self.arguments(depth + 1)
        while self.peek() == "\n":
            self.at += 1
            values += self.arguments(depth + 1)
        if self.peek() in (")", "]"):
            self.at += 1
        return values

    def term(self, kind: str, token: str, depth: int) -> Value:
        if kind == "text":
            return token[1:-1] if token[0] == "'" else self.interpolated(token[1:-1])
        if kind == "quoted":
            return self.interpolated(token.lstrip("%qQ")[1:-1])
        if kind == "command":
            command = self.interpolated(token[1:-1] if token[0] == "`" else token[3:-1])
            return processes.shell(Call(self.run, "backticks", [command]))
        if kind == "variable" or depth >= _MAX_DEPTH:
            return self.variable(token)
        if self.peek() == "=":
            self.at += 1
            self.variables[token] = (self.arguments(depth + 1) or [marks.UNKNOWN])[0]
            return marks.UNKNOWN
        name = self.step_name(token)
        if name not in _STEPS or token in self.variables:
            return self.variable(token)
        return self.call(name, depth)

    def step_name(self, token: str) -> str:
        """The name in `_STEPS`, which differs for words whose meaning depends on the language."""
        match token, self.run.language:
            case "script", language if language != "osascript":  # `do shell script "..."`
                return ""
            # In PHP the second argument receives the output; elsewhere the arguments are words.
            case "exec", "php":
                return "shell_exec"
            case "system", "php":
                return "passthru"
            case "exec", _:
                return "system"
            case "rm", "julia":
                return "rm_rf"
        return token.replace("::", ".")

    def call(self, name: str, depth: int) -> Value:
        if self.peek() == "(" or (name, self.peek()) == ("Dir", "["):
            self.at += 1
            args = self.bracketed(depth)
        else:
            args = [] if _STEPS[name] is file_functions.home else self.arguments(depth + 1)
        result = _STEPS[name](Call(self.run, name, args))
        for bar in (self.at + 1, self.at + 3):  # Ruby's `{ |name| ... }`, at once or after `.each`.
            if [token for _, token in self.tokens[bar : bar + 3 : 2]] == ["|", "|"]:
                self.variables[self.tokens[bar + 1][1]] = result
        return result

    def variable(self, token: str) -> Value:
        if token in ("%ENV", "ENV", "ENV.to_h", "ENV.inspect", "$_ENV"):
            return marks.ENVIRONMENT
        if token[-1:] in ("]", "}") and (names := re.findall(r"\w+", token)):
            return processes.variable_named(self.run, names[-1])
        if token == "Dir.home":
            return self.run.scope.home
        if token == "FILE_APPEND":
            return token
        return self.variables.get(token.partition(".")[0], marks.UNKNOWN)

    def interpolated(self, text: str) -> str:
        def value(found: re.Match[str]) -> str:
            if found[2] and self.run.language in ("ruby", "lua"):
                return found[0]
            filled = text_of(self.variable(found[1] or found[2]))
            self.run.scope.trace.spend(0, len(filled))
            return filled

        return unescaped(_INTERPOLATION.sub(value, text))


def read(language: str, scope: Scope, source: str, stdin: str | None, argv: Sequence[str]) -> str:
    run = Run(scope, language, stdin, argv)
    # One-liners print their input without saying so.
    return _Reader(run, source).read() + derived(stdin or "")


ruby = partial(read, "ruby")
perl = partial(read, "perl")
php = partial(read, "php")
lua = partial(read, "lua")
rscript = partial(read, "rscript")
julia = partial(read, "julia")
osascript = partial(read, "osascript")
