"""The `sentinel` command. A subcommand's module is imported only when it runs."""

import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from sentinel_core.display import printable
from sentinel_core.errors import SentinelError
from sentinel_core.version import __version__

GROUPS = {
    "Set up": {
        "install": "Guard the detected agents, or the named ones.",
        "uninstall": "Take Sentinel out of the agents again.",
        "doctor": "Check that each guard works; --live proves it in the real agent.",
        "mode": "Show the mode, or switch between shadow and enforce.",
        "status": "Show the mode, the guarded agents and tainted conversations.",
        "config": "Show, change and validate the policy.",
        "judge": "Turn the optional Jev judge on or off, and check it.",
        "plugin": "Export Sentinel as a plugin folder.",
    },
    "See what it finds": {
        "demo": "Watch Sentinel decide six sample events.",
        "replay": "Run the policy over your past agent transcripts.",
        "log": "List recent findings, or show one.",
        "report": "Summarise verdicts, noisy rules and latency.",
        "explain": "Say why a shell command is or is not flagged.",
        "rules": "List the rules.",
        "check": "Judge events from standard input.",
    },
    "Overrule it": {
        "approve": "Release one held action, or list those that wait.",
        "allow": "Add an exception to a rule.",
        "clear-session": "Clear a conversation's taint.",
    },
    "Forward incidents": {
        "outbox": "List or dismiss incidents that have not been delivered.",
        "dispatch": "Deliver incidents to your HTTPS endpoint.",
    },
}
COMMANDS = {name: summary for commands in GROUPS.values() for name, summary in commands.items()}


class LazyGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"installers.cli.{cmd_name.replace('-', '_')}")
        holder = typer.Typer(rich_markup_mode=None)
        if hasattr(module, "app"):
            holder.add_typer(module.app, name=cmd_name)
        else:
            holder.command(cmd_name)(module.command)
        return typer.main.get_group(holder).commands[cmd_name]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, commands in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(13), summary) for name, summary in commands.items()])


app = typer.Typer(cls=LazyGroup, rich_markup_mode=None, pretty_exceptions_enable=False, no_args_is_help=True)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"sentinel {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A guard for AI coding agents. It starts in shadow mode and only ever adds restrictions."""


def main() -> None:
    try:
        app(prog_name="sentinel")
    except (SentinelError, OSError) as error:
        print(f"sentinel: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
