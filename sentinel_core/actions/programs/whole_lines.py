"""Whether a command line prints the lines of a secret file as they stand, so that a mask can find them."""

import re
from collections.abc import Sequence
from itertools import dropwhile

from sentinel_core.actions import marks
from sentinel_core.actions.tracing.trace import Trace

_GREP = (
    r"-[nHhiEFGPwxvsrRIaeSuLABCmgt\d]+|--(?:(?:no-)?(?:line-number|filename|heading|ignore|messages)|hidden"
    r"|with-filename|ignore-case|smart-case|invert-match|recursive|(?:extended-|word-)?regexp|fixed-strings"
    r"|include|exclude|exclude-dir|i?glob|type|max-count|(?:after-|before-)?context|color=never)(?:=.*)?"
)
_ENDS = r"-[nqv]*\d*|--lines(?:=.*)?"
# Each with the options under which it neither cuts nor rewrites a line.
_OPTIONS = {
    "cat": r"-[nbsuAEeTtv]+|--number",
    "head": _ENDS,
    "tail": _ENDS + r"|-n\+\d+",
    "nl": r"-ba?",
    "sort": r"-[urfn]+",
    "uniq": r"-[cdu]",
    "tac": "",
    "diff": r"-[uwbBrN]+|-U\d*",
    "sed": r"-[nEe]+",
    "awk": "",
    **dict.fromkeys(("grep", "egrep", "fgrep"), _GREP),
    "rg": rf"(?!-[a-zA-Z]*r){_GREP}",  # To ripgrep, `-r` means replacing.
}
# These hand on what the commands that they start have printed.
_STARTERS = ("bash", "sh", "zsh", "find", "timeout", "time", "command")
_ADDRESS = r"(?:\d+|\$|/[^/]*/)"
_PICKS_LINES = re.compile(rf"(?:{_ADDRESS}(?:,{_ADDRESS})?!?[pdq];? ?)+|!?/[^/]*/")
_INSTANT = (*_OPTIONS, "echo", "printf", "true", ":", "pwd", "ls", "wc", "cut", "cd", "test", "[")
_WAITS = ("sleep", "watch", "read", "wait", "ping", "top", "less", "more")


def come_from_disk(trace: Trace) -> bool:
    """And not from a file of the same name on another machine, or in git's history."""
    runs = (run for command in trace.secret_printers for run in trace.commands.get(command, ()))
    return not any(run.machine or run.words[0] == "git" for run in runs)


def starts_by_looking(trace: Trace) -> bool:
    """Whether nothing that runs before the last printer of a secret could make a file."""
    earlier = dropwhile(lambda command: command not in trace.secret_printers, reversed(trace.commands))
    return trace.read_only or all(command[0] in _INSTANT for command in earlier)


def are_printed(trace: Trace) -> bool:
    if any(marks.SECRET in value for value in trace.assigned.values()):
        return False  # The shell itself can cut a variable.
    printers = trace.secret_printers
    return bool(printers) and all(_keeps_lines(name, args) for name, *args in printers)


def spell_out_unseen_characters(trace: Trace) -> bool:
    """`cat -A` leaves only printable ASCII as it is."""
    options = (arg for name, *args in trace.secret_printers if name == "cat" for arg in args)
    return any(re.match(r"-[nbsuE]*[AeTtv]", option) for option in options)


def ends_at_once(trace: Trace) -> bool:
    """Some hosts pass on what a command has printed so far, when it runs long, without calling a hook."""
    later = list(dropwhile(lambda command: command not in trace.secret_printers, trace.commands))
    if any(name in _WAITS or (name == "tail" and not _keeps_lines(name, args)) for name, *args in later):
        return False
    is_local = trace.read_only and not trace.sources(marks.FETCHED)[0][0]
    return is_local or all(command[0] in _INSTANT for command in later)


def _keeps_lines(name: str, args: Sequence[str]) -> bool:
    if any(marks.SECRET in arg for arg in args):
        return False
    if name not in _OPTIONS:
        return name in _STARTERS
    options = [arg for arg in args if arg.startswith("-") and arg not in ("-", "--")]
    if name in ("sed", "awk"):
        scripts = [arg for arg in args if arg not in options][: max(1, options.count("-e"))]
        if not all(map(_PICKS_LINES.fullmatch, scripts)):
            return False
    return all(re.fullmatch(_OPTIONS[name], option) for option in options)
