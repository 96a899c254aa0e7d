"""The `sentinel` command. A subcommand's module is imported only when it runs."""

import io
import os
import sys
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from installers.cli.catalogue import COMMANDS, EXAMPLES, FIRST_STEPS, GROUPS
from sentinel_core.errors import SentinelError
from sentinel_core.support.display import printable
from sentinel_core.version import __version__


class LazyGroup(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        # Stand-ins are enough to list, suggest and complete the names.
        settings["commands"] = [TyperCommand(name, help=summary) for name, summary in COMMANDS.items()]
        super().__init__(**settings)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        module = _module(cmd_name)
        holder = typer.Typer(rich_markup_mode=None)
        if hasattr(module, "app"):
            holder.add_typer(module.app, name=cmd_name)
        else:
            holder.command(cmd_name)(module.command)
        command: Any = typer.main.get_group(holder).commands[cmd_name]
        command.format_epilog = partial(_write_examples, cmd_name)
        return command

    def shell_complete(self, ctx: Any, incomplete: str) -> Any:
        names = TyperGroup(commands=dict(self.commands), params=self.params)
        return names.shell_complete(typer.Context(names), incomplete)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, commands in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(13), summary) for name, summary in commands.items()])
        with formatter.section("Examples"):
            formatter.write_dl([(f"sentinel {words}", why) for words, why in FIRST_STEPS.items()])


def _write_examples(name: str, _context: Any, formatter: Any) -> None:
    if name in EXAMPLES:
        with formatter.section("Examples"):
            for words in EXAMPLES[name]:
                formatter.write_text(f"sentinel {name} {words}")


app = typer.Typer(
    cls=LazyGroup,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"sentinel {__version__}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A guard for AI coding agents. It starts in shadow mode and only ever adds restrictions."""
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # By the line, so that notes on standard error keep their place and a closed pipe is met in time.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        status = _run(sys.argv[1:])
    except typer.TyperException as error:
        print(_usage_error(error), file=sys.stderr)
        status = 2
    except BrokenPipeError:  # The reader has seen enough. Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 1
    except (SentinelError, OSError) as error:
        print(f"sentinel: {printable(str(error))}", file=sys.stderr)
        status = 2
    except typer.Abort:
        status = 1
    sys.exit(status)


def _run(words: list[str]) -> Any:
    """The exit status."""
    if not words or words[0] not in COMMANDS or {"--help", "-h", "--dry-run"}.intersection(words):
        return _dispatch(words)
    from installers.cli import housekeeping

    housekeeping.expire()
    status = _dispatch(words)
    housekeeping.record_mode()
    if words[0] in ("approve", "undo"):
        housekeeping.send_outcomes()
    return status


def _dispatch(words: list[str]) -> Any:
    """Shell prompts run `status` and `mode`, and Typer's parsing would double their time."""
    match words:
        case ["status"] | ["status", "--json"]:
            return _module("status").command(as_json="--json" in words)
        case ["mode"] | ["mode", "shadow" | "enforce"]:
            return _module("mode").command(*words[1:])
    return app(prog_name="sentinel", standalone_mode=False)


def _module(name: str) -> ModuleType:
    return import_module(f"installers.cli.commands.{name.replace('-', '_')}")


def _usage_error(error: typer.TyperException) -> str:
    message = error.format_message()
    if message.startswith("Usage:"):  # A group that was given no subcommand answers with its help.
        return message
    context = getattr(error, "ctx", None)
    sentence = printable(" ".join(message.split()))
    stop = "" if sentence.endswith((".", "?", "?)")) else "."
    return f"sentinel: {sentence}{stop} See `{context.command_path if context else 'sentinel'} --help`."
