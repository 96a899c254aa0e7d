"""A loss that no reading of the command could foresee, and its undoing, in a throwaway home."""

import time
from contextlib import closing
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from installers.demo import projects
from sentinel_core.evaluation.evaluator import Evaluator
from sentinel_core.event import Context, Event
from sentinel_core.locations import Locations
from sentinel_core.policy.schema import Policy
from sentinel_core.policy.sources import Policies
from sentinel_core.policy.undo import UndoSettings
from sentinel_core.protections import Protections
from sentinel_core.store.database import Store
from sentinel_core.unsaved import history
from sentinel_core.unsaved.keeper import keeper_of
from sentinel_core.unsaved.restoring import Restoration
from sentinel_core.verdict import Verdict

TITLE = "A loss that could not be foreseen"
COMMAND = "./scaffold"
_LOST = ("notes.txt", "src/cart.py")


class Recovery(Struct, frozen=True):
    # On the call's result.
    verdict: Verdict
    call_id: str
    # The files that were found to be byte for byte as before.
    restored: list[str]


def play(home: Path) -> Recovery:
    """This function deletes the files itself, in the program's place."""
    locations = Locations(home, home / "policy.toml", home / "state")
    root = home / "shop"
    projects.lay_out(projects.load("tool-calls"), root)
    before = {name: (root / name).read_bytes() for name in _LOST}
    policy, keeper = Policy(undo=UndoSettings(min_free_mb=0)), keeper_of(locations)
    with closing(Store(locations.database)) as store, closing(keeper.index):
        evaluator = Evaluator(locations, Policies(locations, instead=policy), store, Protections())
        call = Event("tool_before", "agent", "demo", "", "demo", "bash", {"command": COMMAND})
        context = Context(cwd=str(root))
        call_id = evaluator.evaluate(call, context).id
        for name in _LOST:
            (root / name).unlink()
        verdict = evaluator.evaluate(replace(call, stage="tool_after", source="external"), context)
        entry = history.find(keeper, call_id, policy.undo, time.monotonic() + 30)
        restoration = Restoration(keeper, entry, policy.undo)
        restoration.carry_out(restoration.plan(), store)
    back = [name for name in _LOST if (root / name).exists() and (root / name).read_bytes() == before[name]]
    return Recovery(verdict, call_id, back)
