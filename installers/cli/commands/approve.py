"""`sentinel approve`."""

import json
from typing import Annotated

import typer

from harnesses import approving
from installers.cli import terminal
from installers.cli.common import JsonOption, ago, locations, open_store
from sentinel_core.errors import SentinelError
from sentinel_core.store import approvals
from sentinel_core.store.approvals import Held
from sentinel_core.store.database import Store


def command(
    id_prefix: Annotated[str | None, typer.Argument(metavar="ID", help="The id, or its start.")] = None,
    conversation: Annotated[
        bool,
        typer.Option(
            "--conversation",
            help="For the rest of the conversation, with further changes on the same remote machine.",
        ),
    ] = False,
    revoke: Annotated[bool, typer.Option("--revoke", help="Take the approval back.")] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="With --json, also list the approvals that stand.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Release a held action or withheld result, in its conversation.

    With no id, list what waits and the approvals that stand.
    """
    store = open_store(locations())
    if id_prefix is None:
        if conversation or revoke:
            raise SentinelError("that option needs an id; `sentinel approve` lists them")
        _list(store, as_json, everything)
    elif revoke:
        revoked = approvals.revoke(store, id_prefix)
        print(json.dumps({"id": revoked, "revoked": True}) if as_json else f"Revoked {revoked[:8]}.")
    else:
        _approve(store, id_prefix, conversation, as_json)


def _approve(store: Store, id_prefix: str, lasting: bool, as_json: bool) -> None:
    held = approvals.approve(store, id_prefix, lasting=lasting)
    resume = approving.resume_command(store, held)
    if as_json:
        print(json.dumps(_fields(held) | {"approved": True, "resume": resume}))
        return
    _show(held)
    print(approving.confirmation(held, lasting=lasting))
    if resume:
        print(f"If that run has ended, resume it with:\n  {terminal.cell(resume)}")


def _list(store: Store, as_json: bool, everything: bool) -> None:
    waiting, standing = approvals.pending(store), approving.standing(store)
    if as_json:
        for held in waiting:
            print(json.dumps(_fields(held) | {"approved": False}))
        for entry in standing if everything else ():
            print(json.dumps({**entry, "approved": True}))
        return
    for held in waiting:
        _show(held)
    print("To release one: sentinel approve ID" if waiting else "Nothing waits for approval.")
    if standing:
        print()
        terminal.print_table(
            ("APPROVED", "LASTS", "FOR"),
            [(each["id"][:8], each["lasts"], each["action"]) for each in standing],
        )
        print("To take one back: sentinel approve --revoke ID")


def _fields(held: Held) -> dict[str, object]:
    names = ("id", "time", "harness", "stage", "action", "reason")
    return {name: getattr(held, name) for name in names} | {"session_ref": held.ref}


def _show(held: Held) -> None:
    print(f"{held.id[:8]}  {held.harness}, {ago(held.time)}\n  {held.action}\n  Held because: {held.reason}")
