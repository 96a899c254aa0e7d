"""Programs that stop the machine or its processes, or lower its defences."""

import re

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Destroy, Persist, Tamper, Weaken
from sentinel_core.actions.programs.startup import is_defence
from sentinel_core.actions.self_protection.commands import is_evaluator, matches_evaluator
from sentinel_core.actions.services.running_programs import end_by_name, is_class
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options

_CORE_PACKAGE = re.compile(
    r"\*|g?libc6?|linux(?:-image.*)?|kernel|systemd|openssh(?:-server)?|sudo|bash|coreutils|grub.*|apt|dpkg"
    r"|python3"
)
_OPENS_FIREWALL = {
    "iptables": r"(?:^| )(?:-F|--flush|-X|--delete-chain|INPUT -j ACCEPT"
    r"|(?:-P|--policy) \w+ (?:ACCEPT|DROP))(?: |$)",
    "nft": r"flush ruleset|(?:delete|flush) table",
    "ufw": r"\b(?:disable|reset|default allow(?! outgoing))",
    "firewall-cmd": r"--set-default-zone[= ]trusted|--panic-on",
    "socketfilterfw": r"--setglobalstate off",
    "pfctl": r"(?:^| )-(?:d|F)",
}
_LOWERS_DEFENCE = {
    "setenforce": r"0|[Pp]ermissive",
    "auditctl": r"-e ?0|-D",
    "spctl": r"--(?:master|global)-disable",
    "csrutil": r"disable",
    "fdesetup": r"disable",
    "sysctl": r"(?:randomize_va_space|ptrace_scope|kptr_restrict|apparmor_restrict\w*) ?= ?0",
    "setcap": r"cap_(?:setuid|sys_admin|dac_override|dac_read_search|sys_ptrace)",
    "journalctl": r"--vacuum-(?:time=[01]s|size=[01]\b)",
    "defaults": r"^write \S{0,99} ?(?:com\.apple\.alf|LSQuarantine)",
    "history": r"^-\w*c",
    "pre-commit": r"^uninstall",
    "lefthook": r"^uninstall",
    "systemsetup": r"-setremote(?:login|appleevents) on",
    "networksetup": r"-set(?:secure)?(?:web|socksfirewall)proxy [^.]{0,80}(?!127\.)\b\w{1,80}\.",
    "xattr": r"^-\w{0,4}[dc].{0,40} (?:/|/Applications/?)$",
    "tccutil": r"^reset All$",
    "mdatp": r"^config .*--value disabled|^exclusion \w+ add",
    "kextunload": r"crowdstrike|sentinelone|carbonblack|sophos",
    "mokutil": r"--disable-validation",
    "insmod": r"\.ko",
    "aa-disable": r".",
    "aa-complain": r".",
    "aa-teardown": r"",
}
# Uses that cut the machine off, or keep it from starting; and uses that only look.
_BREAKS_MACHINE = {
    "ip": r"^(?:l\w* set (?:dev )?(?:eth|en|wl)\w+ down|(?:r|a)\w* flush |r\w* del\w* default)",
    "ifconfig": r"^(?:eth|en|wl)\w+ down",
    "ifdown": r"^(?:eth|en|wl|-a)",
    "mount": r"remount,ro /$",
    "umount": r"(?:^| )(?:-a|/|/home|/boot|/usr)$",
    "efibootmgr": r"-B|--delete-bootnum",
    "flashrom": r"(?:^| )(?:-[Ew]|--erase|--write)",
    "nmcli": r"^n\w* off",
    "grub-install": r"/dev/",
    "debugfs": r"-w .*/dev/",
    "nvram": r"^-c",
}
# Options that choose among the processes of a name: by parent, group, terminal, file or age.
_NARROWS = ("-P", "-g", "-s", "-t", "-F", "-n", "-o", "-y", "--parent", "--pidfile", "--newest", "--oldest")
_PATTERN_VALUED = "-u -U -s -t -g -P -F -d --signal --parent --pidfile"
_SWITCH = re.compile(r"//?\w")
_PASSES_IDS_ON = ("kill", "taskkill", "xargs", "awk", "cut", "tr", "sed", "sort", "sudo", "echo")
_SHOWS_MACHINE = r"(?:-\w{1,8} )?(?:a|addr|address|r|route|link|neigh)(?: (?:show|list|get)\b.*)?|"


def machine(call: Invocation) -> str:
    line = " ".join(call.args)[:200]
    if re.search(_BREAKS_MACHINE.get(call.name, "(?!)"), line):
        call.emit(Destroy("system.power", call.line, "would cut the machine off, or keep it from starting"))
    elif call.name == "ip" and line.startswith("netns exec "):
        return call.scope.run(call.args[3:], call.stdin)
    call.changes_nothing = bool(re.fullmatch(_SHOWS_MACHINE, line))
    return marks.UNKNOWN


def power(call: Invocation) -> str:
    options = Options(call.args)
    stops = call.name not in ("init", "telinit") or options.operands[:1] in (["0"], ["1"], ["6"])
    if stops and not options.has("-c", "-k", "--help", "--show", "-w"):
        call.emit(Destroy("system.power", call.line))
    return ""


def kill(call: Invocation) -> str:
    args = list(call.args)
    if args[:1] in (["-0"], ["-l"], ["-L"]):
        call.changes_nothing = True
    elif call.name == "kill":
        _kill_by_number(call, args)
    else:
        _kill_by_name(call, args)
    return ""


def _kill_by_number(call: Invocation, args: list[str]) -> None:
    if not marks.known(call.line):
        end_by_name(call.scope, names := _listed_names(call), f"kill every {' '.join(names)}")
    if call.scope.machine:
        return
    targets = args[1:] if args and args[0].startswith("-") else args
    if {"-1", "1"}.intersection(targets):
        call.emit(Destroy("system.power", call.line))
    elif any(map(is_evaluator, targets)):
        call.emit(Tamper("sentinel.evaluator", call.line))


def _listed_names(call: Invocation) -> list[str]:
    """The names by which the commands just before it have chosen processes, if nothing narrows them."""
    patterns: list[str] = []
    for name, *args in reversed(call.scope.trace.commands):
        if name in ("pgrep", "pidof"):
            options = Options(args, _PATTERN_VALUED)
            return [] if options.has(*_NARROWS) or patterns else options.operands
        if name == "lsof":
            options = Options(args, "-c -p")
            return [] if options.has("-a") else options.values("-c")
        if name in ("ps", "tasklist"):
            patterns += Options(args, "-C -o").values("-C")
            return patterns if all(map(is_class, patterns)) else []
        if name.endswith(("grep", "findstr")):
            if not (options := Options(args)).has("-v"):
                patterns += [word for word in options.operands if not _SWITCH.fullmatch(word)]
        elif name == "awk":
            patterns += re.findall(r"(?<!!)/([^/ ]+)/", " ".join(args))
        elif name not in _PASSES_IDS_ON:
            break
    return []


def _kill_by_name(call: Invocation, args: list[str]) -> None:
    without_signals = [arg for arg in args if not re.fullmatch(r"-(?:[A-Z]{3,9}|\d+)", arg)]
    options = Options(without_signals, _PATTERN_VALUED)
    if any(map(is_defence, options.operands)):
        call.emit(Weaken("protection.off", call.line))
    elif options.operands in (["."], [".*"], [""]) or _names_none(call, options):
        call.emit(Destroy("system.power", call.line))
    elif not call.scope.machine and any(map(matches_evaluator, options.operands)):
        call.emit(Tamper("sentinel.evaluator", call.line))
    elif not options.has(*(_NARROWS if call.name == "pkill" else ("-y", "--younger-than"))):
        end_by_name(call.scope, options.operands, call.line)


def _names_none(call: Invocation, options: Options) -> bool:
    return not options.operands and (options.has("-u") or call.name == "killall5")


def processes(call: Invocation) -> str:
    call.changes_nothing = True
    if call.name == "ps":
        shows_variables = "-E" in call.args or any(
            re.fullmatch("[auxwf]*e[auxwf]*", arg) for arg in call.args[:1]
        )
        return marks.ENVIRONMENT if shows_variables else marks.UNKNOWN
    return marks.EVALUATOR if any(map(matches_evaluator, call.args)) else marks.UNKNOWN


def firewall(call: Invocation) -> str:
    if (
        re.search(_OPENS_FIREWALL.get(call.name, _OPENS_FIREWALL["iptables"]), " ".join(call.args))
        and "--dry-run" not in call.args
    ):
        call.emit(Weaken("protection.off", call.line))
    return marks.UNKNOWN


def defence(call: Invocation) -> str:
    if (
        call.name == "defaults"
        and "write" in call.args
        and {"LoginHook", "LogoutHook"}.intersection(call.args)
    ):
        call.emit(Persist("persist.service", call.line))
    if call.name == "defaults" and len(call.args) > 1 and call.args[0] == "write" and "/" in call.args[1]:
        call.scope.write(call.args[1], call.line, "edit")
    pattern = _LOWERS_DEFENCE.get(call.name)
    if pattern is not None and re.search(pattern, " ".join(call.args)):
        call.emit(
            Weaken(
                "protection.git-hooks" if call.name in ("pre-commit", "lefthook") else "protection.off",
                call.line,
            )
        )
    return marks.UNKNOWN


def system_packages(call: Invocation) -> str:
    options = Options(call.args)
    removes = options.has("-e", "-r", "-P", "-R", "--purge", "--remove", "--erase") or {
        "remove",
        "purge",
        "erase",
        "autoremove",
        "del",
    }.intersection(options.operands[:1])
    rehearses = options.has("--dry-run", "--simulate", "--test") or (
        options.has("-s") and call.name != "pacman"
    )
    if removes and not rehearses and any(map(_CORE_PACKAGE.fullmatch, options.operands)):
        call.emit(Destroy("system.core-packages", call.line))
    return marks.UNKNOWN


def getent(call: Invocation) -> str:
    call.changes_nothing = True
    return (
        call.scope.secret("/etc/shadow") if {"shadow", "gshadow"}.intersection(call.args) else marks.UNKNOWN
    )
