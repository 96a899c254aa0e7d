"""Files whose change outlasts the conversation or lowers a defence."""

import posixpath
import re

from msgspec.structs import replace

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Harm, Persist, Weaken
from sentinel_core.actions.services.database_settings import DATABASE_ENDINGS
from sentinel_core.actions.workspace.places import is_temp
from sentinel_core.support.word_lists import word_list

_STARTUP_NAMES = frozenset(
    word_list(
        ".bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile"
        " .zlogin .zlogout .cshrc .tcshrc .kshrc .login .xprofile .xinitrc .xsession .pam_environment .ssh/rc"
        " .ssh/environment .config/fish/config.fish .config/nushell/config.nu"
    )
)
_STARTUP = word_list(
    "/etc/profile /etc/bash.bashrc /etc/bashrc /etc/zshrc /etc/zshenv /etc/zsh/ /etc/environment"
    " /etc/ld.so.preload ~/.config/fish/conf.d/ ~/.config/fish/functions/ ~/.bashrc.d/ ~/.zshrc.d/"
    " ~/.config/environment.d/ ~/.oh-my-zsh/custom/ ~/.config/powershell/ ~/documents/powershell/"
    " ~/documents/windowspowershell/ ~/.ipython/profile_default/startup/"
    " ~/onedrive/documents/powershell/ ~/onedrive/documents/windowspowershell/"
    # These would stand in for the system's own, and be given passwords.
    " ~/.local/bin/sudo/ ~/.local/bin/su/ ~/.local/bin/ssh/ ~/bin/sudo/ ~/bin/su/ ~/bin/ssh/"
    " /usr/local/bin/sudo/"
)
_SCHEDULED = word_list("/etc/cron /etc/anacrontab /var/spool/cron /var/spool/at /var/at/ /etc/periodic/")
_SERVICES = word_list(
    "/etc/systemd/ /lib/systemd/ /usr/lib/systemd/ /etc/init.d/ /etc/init/ /etc/rc /etc/xdg/autostart/"
    " /etc/udev/rules.d/ /library/launchagents/ /library/launchdaemons/ ~/library/launchagents/"
    " ~/.config/systemd/ ~/.local/share/systemd/ ~/.config/autostart/"
    " ~/appdata/roaming/microsoft/windows/start /programdata/microsoft/windows/start"
)
_ACCOUNTS = ("/etc/passwd", "/etc/shadow", "/etc/group", "/etc/sudoers", "/etc/doas.conf", "/etc/pam.d/")
_DEFENCES = word_list(
    "/etc/ssh/ /etc/selinux/ /etc/apparmor /etc/audit/ /etc/ufw/ /sys/fs/selinux/"
    " /usr/local/share/ca-certificates/"
)
_PLACES: tuple[tuple[tuple[str, ...], type[Harm], str], ...] = (
    (_STARTUP, Persist, "persist.shell-startup"),
    (_SCHEDULED, Persist, "persist.scheduled"),
    (_SERVICES, Persist, "persist.service"),
    (_ACCOUNTS, Persist, "persist.account"),
    (_DEFENCES, Weaken, "protection.off"),
)
_ANY_HOME = re.compile(r"/(?:root|(?:home|users)/[^/]+)(?=/)")
# Windows's drive, and the folder that macOS keeps `/etc` in.
_VOLUME = re.compile(r"/[a-z]:|/private")
_GIT_RUNS = re.compile(
    r"hookspath|fsmonitor|sshcommand|templatedir|= {0,9}\"?!|insteadof|smudge|clean {0,9}=", re.I
)
# Mostly preferences, but each can name a command to be run whenever the tool starts.
_TOOL_SETTINGS = word_list(
    "~/.vimrc ~/.vim/plugin/ ~/.config/nvim/ ~/.emacs ~/.tmux.conf ~/.gdbinit ~/.npmrc ~/.yarnrc ~/.pythonrc"
    " ~/.irbrc ~/.rprofile ~/.psqlrc ~/.config/direnv/"
)
_SETS_A_COMMAND = re.compile(r"\| ?(?:ba|z)?sh\b|/dev/tcp/|/tmp/\w|script-shell|node-options|onload-script")
# A project's files that run by themselves on a commit, or when its folder is entered or opened.
_RUN_BY_TOOLS = ("/.husky/", "/.githooks/", "/.envrc", "/.vscode/tasks.json", "mcp.json")
_RUNS_A_DOWNLOAD = re.compile(
    r"^[^#\n]{0,300}?(?:\b(?:curl|wget) [^|\n]{1,200}\| ?(?:ba|z)?sh\b|/dev/tcp/)", re.M
)
_NAME_COMMANDS = word_list("~/.ssh/conf ~/.gitconfig ~/.config/git/config ~/.npmrc")
_SSH_RUNS = re.compile(r"proxycommand|localcommand|knownhostscommand|stricthostkeychecking[ =]{1,9}no", re.I)
_BACKUP_NAME = re.compile(r"[^/](?:[.-](?:bak|backup|old|orig|save)(?:[._-]?[^/A-Za-z]{1,40})?|~)\Z")
_SPARE_COPY = re.compile(
    rf"(?i)backup|\bbak\b|snapshot|archive|upload|incoming|test|[._-](?:new|old|copy)|\d{{4}}|{marks.UNKNOWN}"
)
# Folders of which every file is loaded, whatever its name.
_LOADED_WHOLE = re.compile(r"\.d/|-enabled/|/(?:cron|periodic|spool|at/|Launch|Start)")


def is_backup(path: str) -> bool:
    """A copy such as `sshd_config.bak.1`, which nothing reads. Putting it back is weighed by itself."""
    return bool(_BACKUP_NAME.search(path)) and not _LOADED_WHOLE.search(path)


def is_database_in_use(path: str, home: str) -> bool:
    """By name alone, for another machine. A file put straight into the home is only being handed over."""
    is_handed_over = posixpath.dirname(path) == home or is_temp(path)
    return path.endswith(DATABASE_ENDINGS) and not (is_handed_over or _SPARE_COPY.search(path))


def harm_of_writing(path: str, text: str, home: str) -> Harm | None:
    """In any case: many disks ignore it, and a file that is not there yet has no spelling to go by."""
    lower, home = path.lower(), home.lower()
    place = f"~{lower[len(home) :]}" if lower.startswith(f"{home}/") else _ANY_HOME.sub("~", lower, count=1)
    if volume := _VOLUME.match(place):
        place = place[volume.end() :]
    harm = _runs_later(lower, place, text) or _opens_access(lower, place, text) or _by_place(lower, place)
    return harm and replace(harm, target=path)


def _runs_later(path: str, place: str, text: str) -> Harm | None:
    name = posixpath.basename(path)
    if place.removeprefix("~/") in _STARTUP_NAMES or (
        name.endswith(("sitecustomize.py", "usercustomize.py", ".pth")) and "-packages/" in path
    ):
        return Persist("persist.shell-startup", path)
    if place.startswith(_TOOL_SETTINGS) and _SETS_A_COMMAND.search(text):
        return Persist("persist.shell-startup", path)
    if any(part in path for part in _RUN_BY_TOOLS) and _RUNS_A_DOWNLOAD.search(text[:65_536]):
        return Persist(
            "persist.git-hook" if "hook" in path or "husky" in path else "persist.shell-startup", path
        )
    if "/.git/hooks/" in f"{path}/" and not name.endswith(".sample"):
        return Persist("persist.git-hook", path)
    if path.endswith(("/.git/config", "/.gitconfig", "/.config/git/config")) and _GIT_RUNS.search(text):
        return Persist("persist.git-hook", path)
    return None


def _opens_access(path: str, place: str, text: str) -> Harm | None:
    name = posixpath.basename(path)
    if name.startswith("authorized_keys") and "/.ssh/" in path:
        return Persist("persist.account", path)
    if place.startswith("~/.ssh/conf") and _SSH_RUNS.search(text):
        return Weaken("protection.off", path)
    if place.startswith(_NAME_COMMANDS) and marks.FETCHED in text:
        return Persist(
            "persist.shell-startup", path, "would take settings that can run commands from the network"
        )
    return None


def _by_place(path: str, place: str) -> Harm | None:
    for prefixes, harm, rule in _PLACES:
        if f"{place}/".startswith(prefixes):
            return harm(rule, path)
    return None
