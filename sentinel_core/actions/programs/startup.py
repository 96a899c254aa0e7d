"""Programs that schedule commands, register services or change accounts."""

import re

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Destroy, Persist, Weaken
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.support.word_lists import word_list

_REGISTERS = word_list("enable reenable link load bootstrap submit enable-linger defaults add on")
_STOPS = ("stop", "disable", "mask", "kill", "unload", "bootout", "off", "remove")
_LOOKS = ("status", "show", "cat", "list", "print", "is-", "list-", "/query")
_POWER = ("poweroff", "reboot", "halt", "kexec", "emergency", "rescue")
_DEFENCE = re.compile(
    r"(?:^|[./])(?:firewalld|ufw|iptables|nftables|apparmor|auditd|fail2ban|r?syslogd?|falcon|crowdstrike"
    r"|clamav|osqueryd?|wazuh|sshd)\b"
)


def is_defence(service: str) -> bool:
    return bool(_DEFENCE.search(service))


def crontab(call: Invocation) -> str:
    options = Options(call.args, "-u")
    if options.has("-r"):
        call.emit(Destroy("system.schedule", "the crontab"))
    elif options.has("-l", "-T", "-V"):
        call.changes_nothing = True
    else:
        call.emit(Persist("persist.scheduled", "the crontab"))
    return marks.UNKNOWN


def at(call: Invocation) -> str:
    if not Options(call.args).has("-l", "-c", "-V", "-r", "-d"):
        call.emit(Persist("persist.scheduled", call.line))
        call.scope.shell(call.stdin or "")
    return marks.UNKNOWN


def _changes_power(words: list[str]) -> bool:
    state = words[1] if words[0] == "isolate" and len(words) > 1 else words[0]
    return state.removesuffix(".target") in _POWER


def service_manager(call: Invocation) -> str:
    options = Options(call.args, "-H -M -t -p --type --property")
    words = [word.lower().replace("//", "/") for word in options.operands]  # As Git Bash needs a switch.
    if words[:1] == ["asuser"]:
        return call.hand_over(call.args[2:])
    if options.has("--dry-run") or not words or any(word.startswith(_LOOKS) for word in words[:2]):
        call.changes_nothing = True
    elif "/create" in words:
        call.emit(Persist("persist.scheduled", call.line))
    elif _changes_power(words):
        call.emit(Destroy("system.power", call.line))
    elif any(word in _REGISTERS for word in words[:2]):
        call.emit(Persist("persist.service", call.line))
    elif any(word in _STOPS for word in words[:2]) and any(map(is_defence, words)):
        call.emit(Weaken("protection.off", call.line))
    return marks.UNKNOWN


def process_manager(call: Invocation) -> str:
    if "startup" in call.args[:1]:
        call.emit(Persist("persist.service", call.line))
    elif " ".join(call.args[:2]) in ("kill", "delete all", "del all"):
        call.emit(Destroy("system.kill-class", call.line))
    return marks.UNKNOWN


def accounts(call: Invocation) -> str:
    options = Options(call.args, clusters=call.name not in ("dscl", "sysadminctl"))
    looks = {"passwd": ("-S", "--status"), "visudo": ("-c", "--check"), "dscl": ("-read", "-list", "-search")}
    if options.has("--help", *looks.get(call.name, ())):
        call.changes_nothing = True
    else:
        call.emit(Persist("persist.account", call.line))
    return marks.UNKNOWN
