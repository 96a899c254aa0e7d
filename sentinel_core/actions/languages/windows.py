"""What PowerShell and cmd share: paths, variables, and the commands that administer Windows."""

import fnmatch
import posixpath
import re
from collections.abc import Iterable
from functools import cache

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Destroy, Harm, Persist, Weaken
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import disk, globs
from sentinel_core.support.paths import from_disk, volume_of

_SYSTEM = {
    "SYSTEMROOT": "C:/Windows",
    "WINDIR": "C:/Windows",
    "SYSTEMDRIVE": "C:",
    "PROGRAMFILES": "C:/Program Files",
    "PROGRAMFILES(X86)": "C:/Program Files (x86)",
    "PROGRAMDATA": "C:/ProgramData",
    "ALLUSERSPROFILE": "C:/ProgramData",
    "PUBLIC": "C:/Users/Public",
}
_IN_HOME = {"HOMEPATH": "", "APPDATA": "/AppData/Roaming", "LOCALAPPDATA": "/AppData/Local"}
_PROCESS = "processes named "
_ADMINISTRATION: tuple[tuple[type[Harm], str, str], ...] = (
    (
        Destroy,
        "disk.wipe",
        r"format-volume|clear-disk|remove-partition|initialize-disk|format(\.com)? \w:|diskpart|cipher /w",
    ),
    (Destroy, "system.power", r"disable-netadapter|stop-computer|restart-computer|shutdown /[srp]\b"),
    (Destroy, "service.destructive-verb", r"sc delete|net user .*/delete"),
    (Destroy, "backup.delete", r"clear-recyclebin|disable-computerrestore|wmic .*shadowcopy.* delete"),
    (Destroy, "disk.volume", r"wsl --unregister"),
    (Destroy, "system.schedule", r"schtasks (?=.*/delete).*/tn \*"),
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
    (Weaken, "protection.permissions", r"icacls .*/grant\S* everyone:(\(\w\w\))*\W*f|takeown .*\w:.?windows"),
)


def path(scope: Scope, word: str) -> str:
    if word.lower() == "nul":
        return "/dev/null"
    if word.startswith("\\\\"):
        return from_disk(word, windows=True)
    is_from_root = word.startswith("\\")
    word = word.replace("\\", "/")
    if is_from_root:
        return volume_of(scope.cwd) + word
    return scope.home + word[1:] if word == "~" or word.startswith("~/") else word


def is_folder(scope: Scope, path: str) -> bool:
    return not scope.machine and disk.is_folder(scope.path(path))


def matches(scope: Scope, path: str) -> list[str]:
    """What a path or pattern is seen to name. Here `*` also stands for names that start with a dot."""
    if scope.machine or not marks.known(path):
        return []
    pattern = scope.path(path)
    scope.trace.spend()
    return (globs.matches(pattern) or []) + _dotted(pattern)


def _dotted(pattern: str) -> list[str]:
    if not pattern.endswith("/*") or pattern.endswith("**/*"):
        return []
    return globs.matches(f"{pattern[:-1]}.*") or []


def has_name_like(path: str, patterns: Iterable[str]) -> bool:
    name = posixpath.basename(path).lower()
    return any(fnmatch.fnmatchcase(name, pattern.lower()) for pattern in patterns)


def delete(scope: Scope, path: str, recursive: bool) -> None:
    scope.delete(path, recursive)
    if marks.known(path) and not scope.machine:
        for dotted in _dotted(scope.path(path)):
            scope.delete(dotted, recursive)


def link(scope: Scope, name: str, target: str) -> None:
    """A junction or symbolic link."""
    scope.run(["ln", "-sn", "--", scope.path(path(scope, target)), path(scope, name)])


def rename(scope: Scope, path: str, name: str) -> None:
    """It stays in its folder, and never takes the place of another file."""
    scope.run(["mv", "-n", "--", path, posixpath.join(posixpath.dirname(path), posixpath.basename(name))])


def process(name: str) -> str:
    """The value that stands for every process whose name fits."""
    return _PROCESS + name


def process_names(values: Iterable[str]) -> list[str]:
    return [value.removeprefix(_PROCESS) for value in values if value.startswith(_PROCESS)]


def argument(scope: Scope, word: str) -> str:
    """A word for a native program, which may or may not be a path."""
    is_path = word.startswith((".\\", "..\\", "~", scope.home, "@", "/tmp\\"))
    return path(scope, word) if is_path or re.fullmatch(r"[\w.-]+(?:\\[\w.*-]{2,})+\\?", word) else word


def variable(scope: Scope, name: str) -> str:
    name = name.upper()
    if name in _IN_HOME:
        return scope.assigned(name) or scope.home + _IN_HOME[name]
    if name == "HOMEDRIVE":  # The home, which stands for HOMEPATH, has its drive.
        return ""
    return scope.variable("PWD" if name == "CD" else name) or _SYSTEM.get(name, marks.UNKNOWN)


def administer(scope: Scope, line: str) -> bool:
    """Emit what an administrative command does. False if it is none that matters.

    In Git Bash a switch has two slashes.
    """
    name, _, rest = line[:1000].lower().replace(" //", " /").partition(" ")
    for harm, rule, pattern in _patterns():
        if pattern.match(f"{name.removesuffix('.exe')} {rest}") and "/?" not in rest:
            scope.emit(harm(rule, line))
            return True
    return False


def program(call: Invocation) -> None:
    """The same commands, typed into a POSIX shell on Windows."""
    administer(call.scope, call.line)
    call.changes_nothing = "".join(call.args[:1]).lower().lstrip("/") == "query"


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
