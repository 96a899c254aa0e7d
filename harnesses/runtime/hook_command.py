"""The command in a host's config. It goes on where the launcher is gone, which most hosts take for a veto."""

from collections.abc import Mapping
from typing import Any

from harnesses import quoting
from harnesses.call import Reply
from harnesses.host import Host


def hook_command(
    host: Host, variables: Mapping[str, Any], event_name: str, *, any_shell: bool = False
) -> str:
    """Runs the launcher, or else its standby. With neither, Sentinel is not installed and has no opinion.

    With `any_shell` it is one simple command, for a host that uses whichever shell the user has.
    """
    launcher, standby, windows = variables["launcher"], variables["standby"], variables["windows"]
    words = [host.name, event_name]
    if not standby or (windows and any_shell):
        return quoting.command([launcher, *words], windows)
    no_opinion = host.encode(event_name, Reply(), None).strip()
    if windows:
        return _powershell(launcher, standby, words, no_opinion)
    script = _posix(launcher, standby, words, no_opinion)
    return quoting.posix(["/bin/sh", "-c", script]) if any_shell else script


def _posix(launcher: str, standby: str, words: list[str], no_opinion: str) -> str:
    """The shell that is running already reads the launcher, which saves starting another.

    The braces are for Cursor, which runs Claude Code's hooks too and may append a here-document.
    """
    first, second = quoting.posix(launcher), quoting.posix(standby)
    return (
        f"{{ set -- {quoting.posix(words)}; if [ -x {first} ]; then . {first};"
        f" elif [ -r {second} ]; then . {second};"
        f" else command -p cat >/dev/null; echo {quoting.posix(no_opinion)}; fi; }}"
    )


def _powershell(launcher: str, standby: str, words: list[str], no_opinion: str) -> str:
    """One call of whichever is there, so that a host can pipe the payload into it."""
    first, second, otherwise = map(quoting.powershell_text, (launcher, standby, no_opinion))
    quoting.powershell([launcher, standby])  # Refuses a path that cmd.exe would misread.
    choice = (
        f"if (Test-Path -LiteralPath {first}) {{ {first} }}"
        f" elseif (Test-Path -LiteralPath {second}) {{ {second} }} else {{ {{ {otherwise} }} }}"
    )
    return f"& (& {{ {choice} }}){quoting.powershell(words).removeprefix('&')}"
