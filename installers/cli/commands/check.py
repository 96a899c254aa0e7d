"""`sentinel check`."""

import itertools
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Annotated

import typer
from msgspec.structs import replace

from harnesses import installed
from installers.cli.common import JsonOption, locations, policies
from sentinel_core.checks import failures
from sentinel_core.errors import InvalidInput
from sentinel_core.evaluation.evaluator import Evaluator
from sentinel_core.event import Context, Event
from sentinel_core.policy.sources import Policies
from sentinel_core.support import strict_json
from sentinel_core.verdict import Verdict


def command(
    policy: Annotated[Path | None, typer.Option(help="Use this policy file.")] = None,
    cwd: Annotated[
        Path | None, typer.Option(help="The folder in which actions would run.", exists=True)
    ] = None,
    _as_json: JsonOption = True,
) -> None:
    """Judge events from standard input and print one JSON verdict per line.

    The input is one JSON event, or one per line. The exit status is 0 whatever the verdicts.
    """
    places = replace(locations(), policy=policy.absolute()) if policy else locations()
    source = Policies(places, required=True) if policy else policies(places)
    evaluator = Evaluator(places, source, protections=installed.protections(places, os.environ))
    context = Context(cwd=os.path.abspath(cwd or "."), environment=dict(os.environ))
    for document in _documents(sys.stdin.buffer):
        print(json.dumps(_judge(document, evaluator, context).to_dict()), flush=True)


def _judge(document: bytes, evaluator: Evaluator, context: Context) -> Verdict:
    try:
        return evaluator.evaluate(Event.from_fields(strict_json.load_object(document)), context)
    except InvalidInput as error:
        failure = failures.unreadable(error)
        return evaluator.assess(Event("context", "unknown"), context, failure).verdict


def _documents(stream: IO[bytes]) -> Iterator[bytes]:
    """Each line, unless the first opens an indented object: then all the input is one event."""
    lines = (line for line in _bounded_lines(stream) if line.strip())
    first = next(lines, b"")
    if first.rstrip().endswith((b"{", b",")):
        yield first + stream.read(strict_json.MAX_BYTES)
    else:
        yield from itertools.chain([first], lines)


def _bounded_lines(stream: IO[bytes]) -> Iterator[bytes]:
    while line := stream.readline(strict_json.MAX_BYTES + 1):
        yield line
        while len(line) > strict_json.MAX_BYTES and not line.endswith(b"\n"):
            line = stream.readline(strict_json.MAX_BYTES + 1)
