"""Text that a host hands over as one language, and that may be partly in another."""

import re

from sentinel_core.actions.scope import Scope

_START = r"\s{0,9}(?:cd [^;&|\n]{1,200}(?:;|&&) {0,3})?"
_POWERSHELL = re.compile(
    _START + r"(?:\$[\w:]{1,40} = |[(&] {0,3}(?:\(\[scriptblock\]::create\(\()?)?"
    r"(?:(?:get|set|new|add|remove|clear|copy|move|invoke|start|stop|restart|register|disable|format"
    r"|initialize|uninstall|out|test|write)-[a-z]{2,40}|iwr|irm|iex|gci|ri|gc)(?![\w./=-])"
    r"|(?:rm|ls|dir|cat|cp|mv) [a-z]:\\",
    re.I,
)
_CMD = re.compile(
    _START + r"(?:(?:cmd|powershell|pwsh|robocopy|xcopy|reg|sc|net|icacls|takeown|certutil|bitsadmin|mshta"
    r"|cipher|format)(?:\.exe|\.com)? |(?:rd|rmdir|del|erase|type|copy|move)"
    r" [^\n]{0,200}?(?:(?<!\S)/[sqf]\b|[:%]\\))",
    re.I,
)
_WINDOWS_PATH = re.compile(r"(?<![\w\\])(?:[A-Za-z]:|%\w{1,40}%|\$env:\w{1,40}|\.{1,2}|~)\\[^\s\"';|&]*+")
_POWERSHELL_VARIABLE = re.compile(r"\\?\$env:(\w{1,40})", re.I)
# cmd does not take single quotes off an argument.
_QUOTED_FOR_POSIX = re.compile(_START + r"(?:powershell|pwsh|cmd)[^'\"]{0,120}'", re.I)
_SHELL_CELL = re.compile(r"\s{0,9}%%(?:bash|sh|script (?:ba|z)?sh)\b.*")
_SHELL_ESCAPE = re.compile(r"^[ \t]{0,40}(?:!(?![=\[])|%(?:sx|system) |%(?=rm ))(.+)", re.M)


def run_command_line(scope: Scope, command: str) -> str:
    """One that starts as only a Windows line would is read both ways, since either shell may get it."""
    dialect = "powershell" if _POWERSHELL.match(command) else "cmd" if _CMD.match(command) else ""
    if not dialect or _QUOTED_FOR_POSIX.match(command):
        return scope.shell(command)
    output = scope.code(dialect, command.replace("\\$", "$") if '"' in command else command)
    # A POSIX shell would eat the backslashes, and leave paths that nobody meant.
    portable = _WINDOWS_PATH.sub(lambda path: path[0].replace("\\", "/"), command)
    return output + scope.shell(_POWERSHELL_VARIABLE.sub(r"${\1}", portable).replace(" $_.", " \\$_."))


def run_cell(scope: Scope, language: str, source: str) -> str:
    """Code for a tool that may be a notebook, where `!` and `%%bash` start shell commands."""
    if language != "python":
        return scope.code(language, source)
    if cell := _SHELL_CELL.match(source):
        return scope.shell(source[cell.end() :])
    shown = "".join(scope.shell(command) for command in _SHELL_ESCAPE.findall(source))
    return shown + scope.code(language, _SHELL_ESCAPE.sub("", source))
