"""Git's configuration: the aliases that it holds, and changes that make git run or trust something."""

import re
from collections.abc import Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Persist, Weaken
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace.git_status import repository_of

_ALIAS = re.compile(r"\s{0,16}([\w-]{1,40}) {0,16}= {0,16}(.+)")
RUNS_A_COMMAND = re.compile(
    r"core\.(?:fsmonitor|sshcommand|pager|editor|askpass)|diff\.external|sequence\.editor"
    r"|(?:filter|diff|merge)\..*\.(?:clean|smudge|process|textconv|command|driver)"
)


def alias_of(scope: Scope, verb: str) -> str:
    """The last definition in the user's and the repository's files, which are only read as text."""
    found = ""
    root = repository_of(scope.cwd) if marks.known(scope.cwd) and not scope.machine else ""
    for file in (f"{scope.home}/.config/git/config", f"{scope.home}/.gitconfig", f"{root}/.git/config"):
        section = ""
        for line in (scope.source_of(file) or "").replace("\\\n", " ").splitlines():
            if line.lstrip().startswith("["):
                section = line.strip().lower()
            elif section == "[alias]" and (alias := _ALIAS.match(line)) and alias[1].lower() == verb.lower():
                value = alias[2].strip()
                found = (value[1:-1] if value[:1] == value[-1:] == '"' else value).replace('\\"', '"')
    return found


def configure(call: Invocation, scope: Scope, args: Sequence[str]) -> str:
    options = Options(args, "-f --file --type --default")
    words = options.operands[options.operands[:1] in (["set"], ["get"], ["list"]) :]
    if len(words) < 2 or options.has("--get", "--get-all", "--get-regexp"):
        call.changes_nothing = not options.has("--unset", "--unset-all", "--remove-section", "-e", "--edit")
        return marks.UNKNOWN
    name, value = words[0].lower(), words[1]
    setting = f"{words[0]} = {value}"
    if name == "core.hookspath" and value in ("", "/dev/null"):
        call.emit(Weaken("protection.git-hooks", setting))
    elif name in ("core.hookspath", "init.templatedir"):
        if options.has("--global", "--system") or value.startswith(("/", "~", "..")):
            call.emit(Persist("persist.git-hook", setting))
    elif (name, value.lower()) in (("http.sslverify", "false"), ("safe.directory", "*")):
        call.emit(Weaken("protection.off", setting))
    elif (name == "core.fsmonitor" and value not in ("true", "false", "")) or (
        name == "credential.helper" and value[:1] == "!" and ">" in value
    ):
        call.emit(Persist("persist.git-hook", setting))
    elif value[:1] == "!" or RUNS_A_COMMAND.fullmatch(name):
        scope.shell(value.removeprefix("!"))
    return ""
