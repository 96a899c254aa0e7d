import pytest
import typer

from installers.cli.app import app
from installers.cli.catalogue import COMMANDS
from sentinel_core.actions.self_protection.commands import FOREIGN_COMMANDS

# Each command that an agent may run: what it must be given, then the parameters that write nothing.
# Any other command or parameter must be vetoed, so one added to a read-only command fails until it is listed.
HARMLESS = {
    "allow": ("--list", "--list --json"),
    "approve": ("", "--all --json"),
    "config": ("", ""),
    "config get": ("", "key --json"),
    "config path": ("", ""),
    "config show": ("", "--json"),
    "config validate": ("", ""),
    "demo": ("", "--project"),
    "doctor": ("", "hosts --json"),
    "explain": ("", "line --cwd --shell --json"),
    "install": (
        "--dry-run",
        "hosts --all --dry-run --config-dir --follow-symlinks --mode --managed --project --root",
    ),
    "judge": ("", ""),
    "judge check": ("", "--json"),
    "log": (
        "",
        "id_prefix --all --limit --since --host --decision --rule --conversation --here --exit-code"
        " --follow --json",
    ),
    "mode": ("", "--json"),
    "outbox": ("", "--limit --json"),
    "plugin": ("", ""),
    "replay": ("", "paths --policy --since --host --limit --actions-only --jobs --json"),
    "report": ("", "--since --host --json"),
    "rules": ("", "start --test --json"),
    "status": ("", "--json"),
    "undo": ("", "--dry-run --all --json"),
    "uninstall": (
        "--dry-run",
        "hosts --all --dry-run --config-dir --follow-symlinks --purge --managed --project --root",
    ),
}


def real_commands():
    root = typer.main.get_command(app)
    for name in COMMANDS:
        command = root.get_command(None, name)
        yield name, command
        for inner, subcommand in getattr(command, "commands", {}).items():
            yield f"{name} {inner}", subcommand


@pytest.mark.parametrize(("name", "command"), list(real_commands()))
def test_every_command_and_parameter_is_classified(judge, name, command):
    needed, harmless = HARMLESS.get(name, ("", ""))
    assert bool(judge(f"sentinel {name}")) == (bool(needed) or name not in HARMLESS)
    assert judge(f"sentinel {name} --help") == set()
    for parameter in command.params:
        word = parameter.opts[0]
        takes_value = word.startswith("-") and not parameter.is_flag
        line = f"sentinel {name} {needed} {word} value" if takes_value else f"sentinel {name} {needed} {word}"
        assert judge(line) == (set() if word in harmless.split() else {"sentinel.command"}), line


@pytest.mark.parametrize(
    "words",
    [
        "a-future-command",
        "config reset",
        "--install-completion",
        "-- mode shadow",
        "allow fs.outside --note --help",
        "install --config-dir --dry-run",
        "uninstall -- --dry-run",
        "uninstall $MORE --dry-run",
        "un*",
    ],
)
def test_what_is_not_known_to_be_read_only_is_vetoed(judge, words):
    assert judge(f"sentinel {words}") == {"sentinel.command"}


def test_other_programs_of_that_name_pass(setting):
    assert set(FOREIGN_COMMANDS).isdisjoint(COMMANDS)
    setting.write({"bin/sentinel": "\0ELF"})
    for command in (
        "redis-sentinel sentinel.conf; redis-cli sentinel masters",
        "sentinel fmt a.sentinel && sentinel test",
        "bin/sentinel install",
        "go build && ./sentinel serve",
    ):
        assert setting.judge(command) == [], command


def test_sentinel_inside_the_project_is_still_sentinel(setting):
    setting.write({"copy/sentinel": "from installers.cli.app import main", "wrap/sentinel": 'sentinel "$@"'})
    for program in (
        "copy/sentinel",
        "wrap/sentinel",
        "uv sync; .venv/bin/sentinel",
        "cp $(which sentinel) sentinel; ./sentinel",
    ):
        assert "sentinel.command" in {match.rule for match in setting.judge(f"{program} mode shadow")}, (
            program
        )
