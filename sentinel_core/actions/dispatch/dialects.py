"""Text that a host hands over as one language, and that may be partly in another."""

import re

from sentinel_core.actions.dispatch import handlers
from sentinel_core.actions.tracing.scope import Scope

# Most commands need none of these patterns, so they are compiled on first use.
_START = r"(?i)\s{0,9}(?:cd [^;&|\n]{1,200}(?:;|&&) {0,3})?"
_POWERSHELL = (
    _START + r"(?:\$[\w:]{1,40} = |[(&] {0,3}(?:\(\[scriptblock\]::create\(\()?)?"
    r"(?:(?:get|set|new|add|remove|clear|copy|move|invoke|start|stop|restart|register|disable|format"
    r"|initialize|uninstall|out|test|write)-[a-z]{2,40}|iwr|irm|iex|gci|ri|gc)(?![\w./=-])"
    r"|(?:rm|ls|dir|cat|cp|mv) [a-z]:\\"
)
_CMD = (
    _START + r"(?:(?:cmd|powershell|pwsh|robocopy|xcopy|reg|sc|net|icacls|takeown|certutil|bitsadmin|mshta"
    r"|cipher|format)(?:\.exe|\.com)? |(?:rd|rmdir|del|erase|type|copy|move)"
    r" [^\n]{0,200}?(?:(?<!\S)/[sqf]\b|[:%]\\))"
)
_WINDOWS_PATH = r"(?<![\w\\])(?:[A-Za-z]:|%\w{1,40}%|\$env:\w{1,40}|\.{1,2}|~)\\[^\s\"';|&]*+"
_POWERSHELL_VARIABLE = r"(?i)\\?\$env:(\w{1,40})"
# cmd does not take single quotes off an argument.
_QUOTED_FOR_POSIX = _START + r"(?:powershell|pwsh|cmd)[^'\"]{0,120}'"
_SHELL_CELL = r"\s{0,9}%%(?:bash|sh|script (?:ba|z)?sh)\b.*"
_SHELL_ESCAPE = r"(?m)^[ \t]{0,40}(?:!(?![=\[])|%(?:sx|system) |%(?=rm ))(.+)"


def run_command_line(scope: Scope, command: str) -> str:
    """One that starts as only a Windows line would is read both ways, since either shell may get it."""
    first = command[:40].partition(" ")[0]
    if handlers.is_local_program(first) and first != "rmdir" and "\\" not in command[:40]:
        return scope.shell(command)
    dialect = _windows_dialect(command)
    if not dialect or re.match(_QUOTED_FOR_POSIX, command):
        return scope.shell(command)
    output = scope.code(dialect, command.replace("\\$", "$") if '"' in command else command)
    # A POSIX shell would eat the backslashes, and leave paths that nobody meant.
    portable = re.sub(_WINDOWS_PATH, lambda path: path[0].replace("\\", "/"), command)
    return output + scope.shell(re.sub(_POWERSHELL_VARIABLE, r"${\1}", portable).replace(" $_.", " \\$_."))


def _windows_dialect(command: str) -> str:
    if re.match(_POWERSHELL, command):
        return "powershell"
    return "cmd" if re.match(_CMD, command) else ""


def run_cell(scope: Scope, language: str, source: str) -> str:
    """Code for a tool that may be a notebook, where `!` and `%%bash` start shell commands."""
    if language != "python":
        return scope.code(language, source)
    if cell := re.match(_SHELL_CELL, source):
        return scope.shell(source[cell.end() :])
    shown = "".join(scope.shell(command) for command in re.findall(_SHELL_ESCAPE, source))
    return shown + scope.code(language, re.sub(_SHELL_ESCAPE, "", source))
