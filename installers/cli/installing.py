"""The options and output that `install`, `uninstall`, `doctor` and `plugin` have in common."""

import difflib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from installers.cli import common
from installers.plan import Plan
from installers.scopes import Project, System
from installers.sites import Machine
from installers.transaction import Change
from sentinel_core.errors import PolicyError, SentinelError
from sentinel_core.policy.load import read_layer
from sentinel_core.policy.sources import Policies
from sentinel_core.secrets.scrubber import Scrubber
from sentinel_core.support.display import printable

DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the diff and change nothing.")]
ConfigDir = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The host's config folder, in place of the usual one.")
]
FollowSymlinks = Annotated[
    bool,
    typer.Option("--follow-symlinks", help="Write through links in a config folder, and keep the links."),
]
Managed = Annotated[bool, typer.Option("--managed", help="System-wide, for every user. Needs root.")]
InProject = Annotated[bool, typer.Option("--project", help="In this repository's own files, to commit.")]
Stage = Annotated[
    Path | None,
    typer.Option("--root", metavar="DIR", help="With --managed: below this folder, in place of /."),
]


def this_machine() -> Machine:
    return Machine(common.locations(), os.environ)


def chosen_scope(*, managed: bool, project: bool, stage: Path | None, config_dir: Path | None) -> Machine:
    if [managed, project, config_dir is not None].count(True) > 1:
        raise SentinelError("--managed, --project and --config-dir each say where the hooks go; pass one")
    if stage and not managed:
        raise SentinelError("--root stages a managed install; add --managed")
    user = this_machine()
    if managed:
        is_elsewhere = stage and os.path.realpath(stage.expanduser()) != "/"
        return System(user, stage.expanduser() if stage and is_elsewhere else None)
    return Project(user, Path.cwd()) if project else user


def check_choice(names: list[str], everything: bool, config_dir: Path | None) -> None:
    if names and everything:
        raise SentinelError("name hosts or pass --all, not both")
    if config_dir and len(names) != 1:
        raise SentinelError("--config-dir is one host's folder; name exactly that host")


def say(line: str = "", home: Path | None = None) -> None:
    if home and home != home.parent:
        line = line.replace(f" {home}{os.sep}", f" ~{os.sep}")
    typer.echo(printable(line))


def mode_line(machine: Machine) -> str:
    try:
        if machine.scope == "managed":
            mode = read_layer(machine.locations.policy, "system").policy.mode
            return f"Mode: {mode}, for every user, from {machine.named.policy}. Users can only tighten it."
        folder = str(machine.folder) if isinstance(machine, Project) else ""
        mode = Policies(machine.locations).in_force(folder).mode
    except PolicyError as error:
        return f"Every call is held until the policy is mended: {error}"
    if mode == "enforce":
        return "Mode: enforce."
    return "Mode: shadow. Sentinel only records; `sentinel mode enforce` makes it stop harmful actions."


def show_changes(changes: list[Change], home: Path) -> None:
    for change in changes:
        verb = "removed" if change.after is None else "created" if change.before is None else "changed"
        say(f"  {verb} {change.path}", home)


def show_dry_run(plan: Plan) -> None:
    scrubber = Scrubber(os.environ)
    for change in plan.changes:
        for line in _diff(change):
            # The lines around an edit are the user's, and settings files hold keys.
            say((line if change.before is None else scrubber.text(line)).expandtabs(4))
    count = len(plan.changes)
    for note in plan.notes:
        say(note)
    say(f"Dry run: {count or 'no'} file{'' if count == 1 else 's'} would change. Nothing was written.")


def _diff(change: Change) -> Iterator[str]:
    before, after = (
        (data or b"").decode(errors="replace").splitlines() for data in (change.before, change.after)
    )
    old_name, new_name = (
        os.devnull if data is None else change.path for data in (change.before, change.after)
    )
    return difflib.unified_diff(before, after, old_name, new_name, lineterm="")
