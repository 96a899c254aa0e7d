"""`sentinel allow`."""

import json
import os
import re
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from installers.cli import terminal
from installers.cli.common import JsonOption, current_policy, locations, open_store
from sentinel_core.actions.workspace.git_status import repository_of
from sentinel_core.errors import SentinelError
from sentinel_core.locations import Locations
from sentinel_core.policy import edit
from sentinel_core.policy.rules import Exemption
from sentinel_core.store import queries, taint
from sentinel_core.support.paths import from_disk, to_disk

_ID = re.compile(r"[0-9a-fA-F]{1,32}")


def command(
    rule: Annotated[
        str, typer.Argument(metavar="ID|RULE", help="A finding's id, or a rule from `sentinel rules`.")
    ] = "",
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
    """Add a lasting exception. With a finding's id, the narrowest one that covers it."""
    places = locations()
    settings = current_policy(places).rules
    present = settings.exceptions
    if remove:
        if not 1 <= remove <= len(present):
            raise SentinelError(f"there is no exception {remove}; `sentinel allow --list` numbers them")
        edit.change(places.policy, lambda document: edit.exceptions_in(document).pop(remove - 1))
        _report("No longer allowed", present[remove - 1], as_json)
    elif listing or not rule:
        _list(present, as_json)
    elif _ID.fullmatch(rule) and all(rule != custom.id for custom in settings.custom):
        if words or target or project or everywhere:
            raise SentinelError("an id says what to allow by itself; those options go with a rule's name")
        _allow_finding(rule, places, note, as_json)
    else:
        exception = _as_given(rule, words, target, _folder(project, everywhere, bool(words or target)), note)
        edit.add_exceptions(places.policy, [exception])
        _report("Allowed", exception, as_json)


def _allow_finding(id_prefix: str, places: Locations, note: str, as_json: bool) -> None:
    from harnesses import allowing

    store = open_store(places)
    tainted = len(taint.tainted(store))
    for exception in allowing.allow(queries.by_id(store, id_prefix), store, places, note):
        _report("Allowed", exception, as_json)
    if not as_json:
        if len(taint.tainted(store)) < tainted:
            print("The taint that this text caused is lifted.")
        terminal.note("`sentinel allow --list` numbers the exceptions, and `--remove N` takes one back.")


def _folder(project: Path | None, everywhere: bool, is_narrowed: bool) -> str:
    if not everywhere:
        return os.path.realpath(project or to_disk(repository_of(from_disk(os.getcwd()))) or ".")
    if project or not is_narrowed:
        raise SentinelError("--everywhere needs --command or --target, and no --project")
    return ""


def _as_given(rule: str, words: str, target: str, folder: str, note: str) -> Exemption:
    target = os.path.abspath(target) if target.startswith(("./", "../")) else target
    try:
        return Exemption(rule, words, target, folder, note)
    except ValueError as error:
        raise SentinelError(str(error)) from error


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
        print("There are no exceptions. To add one: sentinel allow ID")
