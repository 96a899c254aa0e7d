"""`sentinel allow`."""

import json
import os
from pathlib import Path
from typing import Annotated, Any

import msgspec
import tomlkit
import typer

from installers.cli import terminal
from installers.cli.common import JsonOption, current_policy, locations
from sentinel_core.actions.workspace.git_status import repository_of
from sentinel_core.errors import SentinelError
from sentinel_core.policy.edit import change
from sentinel_core.policy.rules import Exemption
from sentinel_core.support.paths import from_disk, to_disk


def command(
    rule: Annotated[str, typer.Argument(metavar="RULE", help="An id from `sentinel rules`.")] = "",
    words: Annotated[
        str,
        typer.Option("--command", help="Only this command, word for word; a last ... stands for any more."),
    ] = "",
    target: Annotated[
        str, typer.Option(help="Only this path, with all below it, or this glob or name.")
    ] = "",
    project: Annotated[
        Path | None,
        typer.Option(help="Only in this folder. The default is the current project.", exists=True),
    ] = None,
    everywhere: Annotated[bool, typer.Option("--everywhere", help="In every project.")] = False,
    note: Annotated[str, typer.Option(help="Why, for whoever reads the policy later.")] = "",
    remove: Annotated[int, typer.Option(metavar="N", help="Remove the exception with this number.")] = 0,
    listing: Annotated[bool, typer.Option("--list", help="List the exceptions.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Let one rule pass in one project, or for one command or target."""
    places = locations()
    present = current_policy(places).rules.exceptions
    if remove:
        if not 1 <= remove <= len(present):
            raise SentinelError(f"there is no exception {remove}; `sentinel allow --list` numbers them")
        change(places.policy, lambda document: _exceptions(document).pop(remove - 1))
        _report("No longer allowed", present[remove - 1], as_json)
    elif listing or not rule:
        _list(present, as_json)
    else:
        if everywhere and (project or not (words or target)):
            raise SentinelError("--everywhere needs --command or --target, and no --project")
        here = os.path.realpath(project or to_disk(repository_of(from_disk(os.getcwd()))) or ".")
        target = os.path.abspath(target) if target.startswith(("./", "../")) else target
        fields = {
            "rule": rule,
            "command": words,
            "target": target,
            "project": "" if everywhere else here,
            "note": note,
        }
        try:
            exception = Exemption(**fields)
        except ValueError as error:
            raise SentinelError(str(error)) from error
        if exception not in present:
            given = {name: value for name, value in fields.items() if value}
            change(places.policy, lambda document: _exceptions(document).append(given))
        _report("Allowed", exception, as_json)


def _exceptions(document: tomlkit.TOMLDocument) -> Any:
    return document.setdefault("rules", {}).setdefault("exceptions", tomlkit.aot())


def _report(verb: str, exception: Exemption, as_json: bool) -> None:
    text = f"{verb}: {exception.rule} {exception.scope}."
    print(json.dumps(msgspec.to_builtins(exception)) if as_json else terminal.cell(text))


def _list(present: tuple[Exemption, ...], as_json: bool) -> None:
    if as_json:
        for exception in present:
            print(json.dumps(msgspec.to_builtins(exception)))
    elif present:
        rows = [(number, entry.rule, entry.scope, entry.note) for number, entry in enumerate(present, 1)]
        terminal.print_table(("N", "Rule", "Passes", "Note"), rows)
    else:
        print("There are no exceptions. To add one: sentinel allow RULE")
