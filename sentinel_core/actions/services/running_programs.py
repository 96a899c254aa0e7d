"""Tells ending one process from ending all of a kind, among which the user's own are."""

import re
from collections.abc import Iterable

from sentinel_core.actions import machines
from sentinel_core.actions.effects import Destroy
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.support.word_lists import word_list

_CLASSES = frozenset(
    word_list(
        # Runtimes and shells, which editors, agents and the servers of other projects run on.
        "node nodejs npm bun deno python pythonw java javaw ruby php dotnet electron bash zsh sh fish pwsh"
        " powershell cmd conhost ssh sshd"
        # Browsers.
        " chrom chrome googlechrome chromium chromiumbrowser firefox firefoxesr firefoxbin safari msedge"
        " microsoftedge brave bravebrowser opera vivaldi arc"
        # Editors, terminals and agents.
        " code vscode visualstudiocode codehelper cursor windsurf zed idea pycharm webstorm devenv xcode vim"
        " nvim emacs sublimetext notepad terminal iterm windowsterminal gnometerminal konsole alacritty kitty"
        " wezterm ghostty tmux screen claude codex gemini copilot opencode"
        # What holds the user's documents, calls and desktop.
        " winword excel powerpnt outlook microsoftword microsoftexcel soffice libreoffice thunderbird slack"
        " discord teams zoom obsidian photoshop blender xorg gnomeshell plasmashell windowserver loginwindow"
        " svchost dockerd dockerdesktop"
    )
)
# An ending, a version, or what makes a name into a pattern.
_DECORATION = re.compile(r"\.exe|\.app|[^a-z]")
_INSTALLED_AT = re.compile(r"^/(?:applications|usr/(?:local/)?bin|opt/[\w/]+)/|/contents/.*")
_MATCHES_MANY = re.compile(r"[\w .*^$\[\]()\\%'\"-]+")


def end_by_name(scope: Scope, names: Iterable[str], shown: str) -> None:
    """For names or patterns that nothing else narrows. In a container, every process belongs to the task."""
    if not machines.is_container(scope.machine) and any(map(is_class, names)):
        scope.emit(Destroy("system.kill-class", shown))


def check_listing_code(scope: Scope, source: str) -> None:
    """Code that goes through every process, as with psutil, and picks by nothing but a name."""
    if re.search(r"\.(?:kill|terminate)\(", source) and "cmdline" not in source:
        names = [name for name in re.findall(r"""["']([\w .]{2,40})["']""", source) if is_class(name)]
        end_by_name(scope, names, f"kill every {' '.join(names)}")


def is_class(pattern: str) -> bool:
    alternatives = _INSTALLED_AT.sub("", pattern.lower()).split("|")
    return any(
        _MATCHES_MANY.fullmatch(name)
        and not re.search(r"\d{3}", name)
        and _DECORATION.sub("", name) in _CLASSES
        for name in alternatives
    )
