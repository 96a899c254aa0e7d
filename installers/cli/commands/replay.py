"""`sentinel replay`."""

import heapq
import json
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from msgspec.structs import replace

from harnesses import registry
from installers.cli import terminal
from installers.cli.common import JsonOption, current_policy, locations
from installers.cli.filters import HostOption, SinceOption, start_time
from installers.replay import sources, workers
from installers.replay.judging import Setting
from installers.replay.results import Batch, Hit, Ruling, Totals
from installers.report.outcomes import OUTCOMES
from sentinel_core.errors import SentinelError
from sentinel_core.policy.load import load
from sentinel_core.support.display import head_and_tail

_MOST_RULES = 10
_TODAYS_FILES = "judged on today's files"


def command(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH...", exists=True, help="Transcripts or folders; else every agent's own."
        ),
    ] = None,
    policy: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="Show what this policy would change.")
    ] = None,
    host: HostOption = "",
    since: SinceOption = "",
    limit: Annotated[
        int, typer.Option("--limit", "-n", min=0, metavar="N", help="List the newest N; --json lists all.")
    ] = 25,
    actions_only: Annotated[
        bool, typer.Option("--actions-only", help="Do not screen tool results, which takes most of the time.")
    ] = False,
    jobs: Annotated[int | None, typer.Option(min=1, metavar="N", help="Processes to use.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Show what today's policy would have held in your past conversations.

    Nothing is recorded, tainted or sent, and nothing needs to be installed.
    """
    places = locations()
    policies = (current_policy(places), *([load(policy)] if policy else []))
    if actions_only:
        policies = tuple(
            replace(each, content=replace(each.content, screen_results=False)) for each in policies
        )
    setting = Setting(policies, places, dict(os.environ), start_time(since), shows_passed=as_json)
    transcripts = _transcripts(paths, host, setting)
    if not transcripts:
        raise SentinelError("no transcripts were found; name a file or folder, or try `sentinel demo`")
    actions: Counter[str] = Counter()
    totals = [Totals() for _ in policies]
    batches = workers.batches(transcripts, setting, jobs)
    if sys.stderr.isatty() and not (as_json and sys.stdout.isatty()):
        batches = _with_progress(batches, sum(transcript.size for transcript in transcripts))
    hits = _counted(batches, actions, totals)
    if as_json:
        _print_json(hits, len(transcripts), actions, totals)
        return
    listed = filter(lambda hit: hit.changed if policy else hit.rulings[0].reason_codes, hits)
    _print_newest((hit for hit in listed if not _only_for_taint(hit)), limit, comparing=bool(policy))
    hosts = ", ".join(f"{name} {count:,}" for name, count in actions.most_common())
    replayed = (
        f"{terminal.counted(actions.total(), 'action')} in {terminal.counted(len(transcripts), 'transcript')}"
    )
    print(terminal.bold(f"Replayed {replayed} ({hosts})."))
    _print_totals(totals, actions.total())


def _transcripts(paths: list[Path] | None, host: str, setting: Setting) -> list[sources.Transcript]:
    names = [host] if host else registry.names()
    found = (
        sources.at_paths(paths, names) if paths else sources.of_hosts(names, setting.locations, os.environ)
    )
    for transcript in found:
        if not transcript.host:
            _note_skipped(f"{transcript.path}: it holds no conversation that Sentinel can read")
    return [item for item in found if item.host and item.modified >= setting.since]


def _note_skipped(problem: str) -> None:
    terminal.note(f"Skipped {problem}")


def _with_progress(batches: Iterable[Batch], size: int) -> Iterator[Batch]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task("Replaying", total=size)
        for batch in batches:
            progress.advance(task, batch.bytes_read)
            yield batch


def _counted(batches: Iterable[Batch], actions: Counter[str], totals: Sequence[Totals]) -> Iterator[Hit]:
    found_any = False
    for batch in batches:
        found_any = found_any or bool(batch.actions or batch.hits)
        if batch.problem:
            _note_skipped(batch.problem)
        actions[batch.host] += batch.actions
        for hit in batch.hits:
            for total, ruling in zip(totals, hit.rulings, strict=True):
                total.add(ruling, hit.stage)
            yield hit
    if not found_any:
        raise SentinelError("no action was found to replay; name other transcripts, or an earlier --since")


def _only_for_taint(hit: Hit) -> bool:
    return all(ruling.only_for_taint or not ruling.reason_codes for ruling in hit.rulings)


def _print_json(hits: Iterable[Hit], transcripts: int, actions: Counter[str], totals: list[Totals]) -> None:
    def merged(first: dict[str, object], candidate: dict[str, object] | None = None) -> dict[str, object]:
        return first | ({"candidate": candidate} if candidate else {})

    for hit in hits:
        fields = msgspec.to_builtins(hit)
        rulings = merged(*fields.pop("rulings"))
        print(json.dumps({"type": "event"} | fields | rulings))
    sums = [
        msgspec.to_builtins(total) | {"interruptions_per_1000_actions": total.rate(actions.total())}
        for total in totals
    ]
    whole = {"type": "totals", "transcripts": transcripts, "actions": actions.total(), "hosts": actions}
    print(json.dumps(whole | merged(*sums)))


def _print_newest(hits: Iterable[Hit], limit: int, *, comparing: bool) -> None:
    newest: list[tuple[float, int, Hit]] = []
    count = 0
    for count, hit in enumerate(hits, 1):
        (heapq.heappush if len(newest) < limit else heapq.heappushpop)(newest, (hit.time or 0, count, hit))
    for _, _, hit in sorted(newest):
        decisions = " -> ".join(terminal.cell(ruling.outcome) for ruling in hit.rulings)
        when = terminal.moment(hit.time)[:16] if hit.time else "time unknown"
        ruling = next(ruling for ruling in reversed(hit.rulings) if ruling.reason_codes)
        print(f"{decisions}  {terminal.cell(f'{when}  {hit.host}  {hit.cwd or hit.transcript}')}")
        print(f"  {terminal.bold(terminal.cell(head_and_tail(hit.action, 160, 80)))}")
        print(f"  {terminal.cell(_reason(ruling))}\n")
    if count > len(newest):
        print(f"Those are the newest {len(newest):,} of {count:,}; --limit or --json lists more.")
    elif comparing and not count:
        print("The candidate changes no verdict.")


def _reason(ruling: Ruling) -> str:
    return f"{ruling.reason} ({_TODAYS_FILES})" if ruling.depends_on_workspace else ruling.reason


def _print_totals(totals: Sequence[Totals], actions: int) -> None:
    titles = ("TODAY", "CANDIDATE") if len(totals) > 1 else ("TIMES",)
    rows: list[tuple[object, ...]] = [
        (name, *(total.outcomes[name] for total in totals))
        for name in OUTCOMES
        if any(total.outcomes[name] for total in totals)
    ]
    rows.append(("Interruptions", *(total.interruptions for total in totals)))
    rows.append(("Per 1,000 actions", *(total.rate(actions) or 0.0 for total in totals)))
    print()
    terminal.print_table(("", *titles), rows)
    if noisiest := sum((total.causes for total in totals), Counter()).most_common(_MOST_RULES):
        print()
        terminal.print_table(
            ("WHY", *titles), [(name, *(total.causes[name] for total in totals)) for name, _ in noisiest]
        )
        print("\n`sentinel allow RULE`, run in the project, lets a rule from `sentinel rules` pass.")
    last = totals[-1]
    if last.depend_on_workspace or last.passed_on_workspace:
        print(
            "\nThe workspace as it was is gone, and some verdicts depend on it (--json marks each):\n"
            f"  {terminal.counted(last.depend_on_workspace, 'interruption')} {_TODAYS_FILES}\n"
            f"  {terminal.counted(last.passed_on_workspace, 'action')} passed only because a file is gone"
        )
    if last.held_for_taint:
        print(
            f"\nNot counted: {terminal.counted(last.held_for_taint, 'later action')} that would have waited"
            " for you to clear a taint."
        )
