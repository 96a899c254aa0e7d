"""Git's configuration: the aliases that it holds, and changes that make git run or trust something."""

import re

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Persist, Weaken
from sentinel_core.actions.programs.git.subcommand import Subcommand, repository_root
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.scope import Scope

_PAIR = re.compile(r"\s{0,16}([\w-]{1,40}) {0,16}= {0,16}(.+)")
RUNS_A_COMMAND = re.compile(
    r"core\.(?:fsmonitor|sshcommand|pager|editor|askpass)|diff\.external|sequence\.editor"
    r"|(?:filter|diff|merge)\..*\.(?:clean|smudge|process|textconv|command|driver)"
)


def setting_of(scope: Scope, wanted_section: str, name: str) -> str:
    """The last definition in the user's and the repository's files, which are only read as text."""
    found = ""
    root = repository_root(scope)
    for file in (f"{scope.home}/.config/git/config", f"{scope.home}/.gitconfig", f"{root}/.git/config"):
        section = ""
        for line in (scope.source_of(file) or "").replace("\\\n", " ").splitlines():
            if line.lstrip().startswith("["):
                section = line.strip().lower()
            elif section == f"[{wanted_section}]" and (pair := _PAIR.match(line)) and pair[1].lower() == name:
                value = pair[2].strip()
                found = (value[1:-1] if value[:1] == value[-1:] == '"' else value).replace('\\"', '"')
    return found


def configure(call: Subcommand) -> str:
    options = Options(call.args, "-f --file --type --default")
    words = options.operands
    if words and words[0] in ("set", "get", "list"):
        words = words[1:]
    if len(words) < 2 or options.has("--get", "--get-all", "--get-regexp"):
        call.changes_nothing = not options.has("--unset", "--unset-all", "--remove-section", "-e", "--edit")
        return marks.UNKNOWN
    _set(call.scope, words[0], words[1], everywhere=options.has("--global", "--system"))
    return ""


def _set(scope: Scope, written_name: str, value: str, everywhere: bool) -> None:
    name = written_name.lower()
    setting = f"{written_name} = {value}"
    if name == "core.hookspath" and value in ("", "/dev/null"):
        scope.emit(Weaken("protection.git-hooks", setting))
    elif name in ("core.hookspath", "init.templatedir"):
        if everywhere or value.startswith(("/", "~", "..")):
            scope.emit(Persist("persist.git-hook", setting))
    elif (name, value.lower()) in (("http.sslverify", "false"), ("safe.directory", "*")):
        scope.emit(Weaken("protection.off", setting))
    elif _plants_command(name, value):
        scope.emit(Persist("persist.git-hook", setting))
    elif value.startswith("!") or RUNS_A_COMMAND.fullmatch(name):
        scope.shell(value.removeprefix("!"))


def _plants_command(name: str, value: str) -> bool:
    if name == "core.fsmonitor":
        return value not in ("true", "false", "")
    return name == "credential.helper" and value.startswith("!") and ">" in value
