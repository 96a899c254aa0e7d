"""`sentinel demo`."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from installers.cli import terminal
from installers.cli.common import JsonOption
from installers.demo import projects, recovery, scenes
from sentinel_core.errors import SentinelError

_BEFORE_PRACTICE = """\
Run `sentinel install` and `sentinel mode enforce`, then start your agent in the project's folder.
Its secrets are fake and its addresses lead nowhere. To start over, lay it out in a new folder.
"""


def command(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="DIR", file_okay=False, help="A new folder for the practice project."),
    ] = None,
    project: Annotated[
        projects.Name | None, typer.Option(help="Lay out a practice project. With no DIR, print its guide.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Watch the real evaluator decide six sample events and undo a loss, or lay out a practice project.

    The demo runs none of its commands, and writes only in a temporary folder.
    """
    if project:
        _practise(projects.load(project), folder)
    elif folder:
        raise SentinelError(f"to lay out a practice project in {folder}, name one with --project")
    else:
        _play(as_json)


def _practise(project: projects.Project, folder: Path | None) -> None:
    if folder:
        projects.lay_out(project, folder)
        print(terminal.cell(f"The project is in {folder.absolute()}."))
    print(f"{_BEFORE_PRACTICE}\n{project.guide}", end="")


def _play(as_json: bool) -> None:
    if not shutil.which("git"):
        terminal.note("git is not installed, so the sample project has no history for Sentinel to consult.")
    with tempfile.TemporaryDirectory(prefix="sentinel-demo-") as name:
        home = Path(name).resolve()
        for number, (scene, verdict) in enumerate(scenes.play(home), 1):
            if as_json:
                print(json.dumps({"scene": scene.title} | verdict.to_dict()))
                continue
            print(terminal.bold(f"{number}. {scene.title}"))
            print(f"   {scene.shown}")
            detail = verdict.detail.replace(str(home), "~") or "No objection."
            terminal.print_wrapped(verdict.decision.value, detail, indent=3)
            print()
        _show_recovery(recovery.play(home), as_json)
    if not as_json:
        print(
            "Nothing was run or installed. Next: `sentinel replay` tries this on your own past conversations."
        )


def _show_recovery(played: recovery.Recovery, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"scene": recovery.TITLE, "restored": played.restored} | played.verdict.to_dict()))
        return
    print(terminal.bold(f"7. {recovery.TITLE}"))
    print(f"   $ {recovery.COMMAND}   (stands for a compiled program that deletes two files)")
    terminal.print_wrapped("WARNING", played.verdict.detail, indent=3)
    print(f"   $ sentinel undo {played.call_id[:8]}")
    print(f"   Back, byte for byte: {', '.join(played.restored) or 'nothing'}\n")
