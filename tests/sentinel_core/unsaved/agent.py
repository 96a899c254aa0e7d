"""A conversation in shadow mode. What a call does is a script of the test's, run between its two hooks."""

import os
import posixpath
import time

from ci.scenarios import Session
from sentinel_core.policy.edit import set_values
from sentinel_core.policy.sources import Policies
from sentinel_core.store.database import Store
from sentinel_core.support.paths import from_disk
from sentinel_core.unsaved import history
from sentinel_core.unsaved.keeper import keeper_of
from sentinel_core.unsaved.record import KeptRecord
from sentinel_core.unsaved.restoring import Restoration


class Agent(Session):
    def __init__(self, folder, resident):
        super().__init__(folder)
        self.set({"mode": "shadow", "undo.min_free_mb": 0})
        self.keeper = keeper_of(self.locations)
        self.keeper.is_resident = resident

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.keeper.rest()

    def set(self, values):
        set_values(self.locations.policy, values)

    @property
    def settings(self):
        return Policies(self.locations).in_force().undo

    def opaque(self, script, command="./tool"):
        """What the user is told of a program that cannot be read."""
        return self.step({"tool": "Bash", "input": {"command": command}, "run": script}).get(
            "systemMessage", ""
        )

    def shell(self, command):
        return self.opaque(command, command)

    def write(self, name, text):
        path = self.project / name
        call = {"tool": "Write", "input": {"file_path": str(path), "content": text}}
        self.propose(call)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return self.report(call).get("systemMessage", "")

    def entries(self):
        return history.entries(
            self.keeper, from_disk(str(self.project)), self.settings, time.monotonic() + 30
        )

    def undo(self, call_id=None, paths=(), **options):
        """The outcome for each file. Without an id, of the latest call."""
        call_id = call_id or self.entries()[0].call.id
        entry = history.find(self.keeper, call_id, self.settings, time.monotonic() + 30)
        restoration = Restoration(self.keeper, entry, self.settings, **options)
        steps = restoration.carry_out(
            restoration.plan([from_disk(str(self.project / path)) for path in paths]), Store()
        )
        return {
            posixpath.relpath(step.target, from_disk(str(self.project))): step.outcome
            for step in steps
            if not step.is_folder
        }

    @property
    def record(self):
        conversation = self.keeper.index._run("SELECT conversation FROM visits")[0][0]
        return KeptRecord(self.keeper, conversation, self.settings, time.monotonic() + 30)

    def owns(self, name):
        return bool(self.record.agents_alone([from_disk(os.path.normpath(self.project / name))]))
