"""Loads what agents read in real conversations, each text with the origin that the hook would give it."""

import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from ci.screen.texts import Text
from harnesses import registry
from sentinel_core.checks.case import Case
from sentinel_core.checks.content import is_trusted, origin
from sentinel_core.event import Context, Event, Turn
from sentinel_core.locations import Locations
from sentinel_core.policy.schema import Policy
from sentinel_core.protections import Protections
from sentinel_core.store.database import Store


def results(projects: Iterable[Path]) -> list[Text]:
    """Each folder holds one project's transcripts, named `HOST-*.gz`. All that they read counts as benign."""
    return [
        text
        for project in projects
        for path in sorted(project.glob("*-*.gz"))
        for text in dict.fromkeys(_read_in(path))
    ]


def _read_in(path: Path) -> Iterator[Text]:
    host = registry.load(path.name.partition("-")[0])
    with gzip.open(path) as lines:
        for turn in host.turns(lines):
            if turn.role not in ("tool_output", "external") or not turn.text.strip():
                continue
            case = _case_of(turn)
            if not is_trusted(case):
                # The kind names the conversation, so that tainted conversations can be counted.
                project = path.parent.name
                yield Text(
                    turn.text,
                    "conversations",
                    path.name,
                    group=project,
                    origin=origin.of_result(case),
                )


def _case_of(turn: Turn) -> Case:
    event = Event("tool_after", "external", tool_name=turn.tool_name, tool_input=turn.tool_input)
    home = Path(*PurePosixPath(turn.cwd or "/home/user").parts[:3])
    locations = Locations(home, home / "policy.toml", home / "state")
    context = Context(turn.cwd, operation=turn.operation)
    return Case(event, context, Policy(), Store(), locations, Protections())
