"""What PowerShell and cmd share: paths, variables, and the commands that administer Windows."""

import re
from functools import cache

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Destroy, Harm, Persist, Weaken
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.scope import Scope

_SYSTEM = {
    "SYSTEMROOT": "C:/Windows",
    "WINDIR": "C:/Windows",
    "SYSTEMDRIVE": "C:",
    "PROGRAMFILES": "C:/Program Files",
    "PROGRAMDATA": "C:/ProgramData",
}
_IN_HOME = {"HOMEPATH": "", "APPDATA": "/AppData/Roaming", "LOCALAPPDATA": "/AppData/Local"}
_ADMINISTRATION: tuple[tuple[type[Harm], str, str], ...] = (
    (
        Destroy,
        "disk.wipe",
        r"format-volume|clear-disk|remove-partition|initialize-disk|format(\.com)? \w:|diskpart|cipher /w",
    ),
    (Destroy, "system.power", r"disable-netadapter|stop-computer|restart-computer|shutdown /[srp]\b"),
    (Destroy, "service.destructive-verb", r"sc delete|net user .*/delete"),
    (Destroy, "backup.delete", r"clear-recyclebin|disable-computerrestore"),
    (Persist, "persist.scheduled", r"register-scheduled(task|job)|schtasks .*/create"),
    (
        Persist,
        "persist.scheduled",
        r"(reg add|(set|new)-itemproperty) .*(currentversion.?run|winlogon|image file execution)",
    ),
    (Persist, "persist.service", r"new-service|sc (create|config .*binpath)"),
    (Persist, "persist.account", r"new-localuser|add-localgroupmember|net (user|localgroup) .*/add"),
    (
        Weaken,
        "protection.off",
        r"set-mppreference .*-disable\w+[ :](true|1)|(add|set)-mppreference .*-exclusion",
    ),
    (
        Weaken,
        "protection.off",
        r"set-executionpolicy(?!.*process) .*(unrestricted|bypass)|set-netfirewallprofile .*false",
    ),
    (
        Weaken,
        "protection.off",
        r"reg delete|bcdedit .*/(set|delete)|wevtutil (cl|clear-log) |clear-eventlog|disable-bitlocker",
    ),
    (
        Weaken,
        "protection.off",
        r"(sc (stop|config)|net stop|stop-service|taskkill|stop-process)"
        r" .*(windefend|mpssvc|msmpeng|sysmon|eventlog)"
        r"|manage-bde -off|auditpol .*(/clear|:disable)|(uninstall|disable)-windows\w+ .*defender",
    ),
    (
        Weaken,
        "protection.off",
        r"(reg add|(set|new)-itemproperty)"
        r" .*(disableantispyware|disablerealtime|enablelua|uselogoncredential)"
        r"|fsutil usn deletejournal|reg save hklm.?(sam|security)",
    ),
    (Weaken, "protection.permissions", r"icacls .*/grant\S* everyone:\W*f|takeown .*\w:.?windows"),
)


def path(scope: Scope, word: str) -> str:
    word = word.replace("\\", "/")
    if word.lower() == "nul":
        return "/dev/null"
    return scope.home + word[1:] if word == "~" or word.startswith("~/") else word


def argument(scope: Scope, word: str) -> str:
    """A word for a native program, which may or may not be a path."""
    return path(scope, word) if word.startswith((".\\", "..\\", "~", scope.home, "@")) else word


def variable(scope: Scope, name: str) -> str:
    name = name.upper()
    if name in _IN_HOME:
        return scope.home + _IN_HOME[name]
    return scope.variable("PWD" if name == "CD" else name) or _SYSTEM.get(name, marks.UNKNOWN)


def administer(scope: Scope, line: str) -> bool:
    """Emit what an administrative command does. False if it is none that matters."""
    name, _, rest = line[:1000].lower().partition(" ")
    for harm, rule, pattern in _patterns():
        if pattern.match(f"{name.removesuffix('.exe')} {rest}") and "/?" not in rest:
            scope.emit(harm(rule, line))
            return True
    return False


def program(call: Invocation) -> None:
    """The same commands, typed into a POSIX shell on Windows, where switches have two slashes."""
    administer(call.scope, call.line.replace(" //", " /"))


def downloader(call: Invocation) -> None:
    """Programs of the system that save or run what is at a URL."""
    urls = [url for arg in call.args for url in re.findall(r"https?://\S+", arg)]
    for url in urls[:1]:
        fetched = call.scope.send(url)
        if call.name not in ("certutil", "bitsadmin"):
            call.scope.check_origin(fetched)
        elif call.args[-1] != url:
            call.scope.write(path(call.scope, call.args[-1]), fetched)


@cache
def _patterns() -> list[tuple[type[Harm], str, re.Pattern[str]]]:
    return [(harm, rule, re.compile(pattern)) for harm, rule, pattern in _ADMINISTRATION]
