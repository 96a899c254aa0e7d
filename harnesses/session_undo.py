"""`/sentinel undo`, typed inside an agent. There is no way to ask back, so an id is the user's yes."""

import os
import shlex
import time

from harnesses.call import Call
from sentinel_core.actions.workspace import disk
from sentinel_core.errors import SentinelError
from sentinel_core.evaluation.evaluator import Evaluator
from sentinel_core.support.display import printable
from sentinel_core.support.paths import from_disk
from sentinel_core.unsaved import history, telling
from sentinel_core.unsaved.keeper import keeper_of
from sentinel_core.unsaved.restoring import Restoration

_FLAGS = ("--yes", "-y", "--dry-run", "--force")
_MOST_CALLS = 8
_MOST_FILES = 15
# Of the six seconds that a hook has.
_SWEEP_SECONDS, _RESTORE_SECONDS = 2.0, 4.5


def run(typed: str, call: Call, evaluator: Evaluator) -> str:
    """`typed` is what follows the word `undo`."""
    started = time.monotonic()
    keeper, settings = keeper_of(evaluator.locations), evaluator.policies.resolve("").policy.undo
    here, form = disk.real(from_disk(call.context.cwd)) or keeper.home, call.context.command_form
    flags, to, operands = _parsed(typed)
    if not operands:
        entries = history.entries(keeper, here, settings, started + _SWEEP_SECONDS)
        rows = [
            f"{entry.call.id[:8]}  {time.strftime('%a %H:%M', time.localtime(entry.call.started))}"
            f"  {entry.call.agent}: {'; '.join(telling.about(keeper, entry))}"
            for entry in telling.most_telling(entries, _MOST_CALLS)
        ]
        if not rows:
            return "Sentinel: no call has changed a kept file here."
        return _joined([*rows, f"To bring a call's files back: {form} undo ID"])
    entry = history.find(keeper, operands[0], settings, started + _SWEEP_SECONDS)
    if f"{to}/".startswith("~/"):
        to = keeper.home + to[1:]
    folder = disk.real(telling.resolved(to, here)) if to else ""
    restoration = Restoration(keeper, entry, settings, to=folder, force="--force" in flags)
    deadline = started + _RESTORE_SECONDS
    steps = restoration.plan([telling.meant(path, here, entry) for path in operands[1:]], deadline)
    heading = "Sentinel has changed nothing. It would do this:"
    if "--dry-run" not in flags:
        steps = restoration.carry_out(steps, evaluator.store, deadline)
        heading = f"Sentinel: {telling.conclusion(steps, restoration, form)}"
    return _joined([heading, *telling.lines(steps, entry.call.root, _MOST_FILES)])


def _parsed(typed: str) -> tuple[set[str], str, list[str]]:
    """The flags, the folder of `--to`, and the operands."""
    try:
        words = iter(shlex.split(typed.replace("\\", "/") if os.name == "nt" else typed))
    except ValueError:
        raise SentinelError("a quote is not closed") from None
    flags, to, operands = set(), "", []
    for word in words:
        if word in _FLAGS:
            flags.add(word)
        elif word.partition("=")[0] == "--to" and (folder := word[len("--to=") :] or next(words, "")):
            to = folder
        elif word.startswith("-"):
            raise SentinelError(
                "here undo takes ID, PATH, --dry-run, --force and --to DIR; the rest needs a terminal"
            )
        else:
            operands.append(word)
    return flags, to, operands


def _joined(lines: list[str]) -> str:
    return "\n".join(map(printable, lines))
