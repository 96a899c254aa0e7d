import json
import os
import re
from unittest.mock import patch

import pytest

from ci.scenarios import Session
from sentinel_core.locations import Locations
from tests.systems import variables_of


class Week(Session):
    """A conversation in Claude Code's terminal, with the user's own terminal beside it."""

    def places(self):
        """Where the CLI looks for them."""
        with patch.dict(os.environ, variables_of(self.home)):
            return Locations.for_user()

    def bash(self, command, cwd=""):
        self.last = {"tool": "Bash", "input": {"command": command}, "cwd": cwd}
        self.answer = self.propose(self.last)
        return self.answer.get("hookSpecificOutput", {}).get("permissionDecision")

    def yes(self, effect=""):
        self.run(effect)
        self.report(self.last)

    def fetch(self, text, url="https://docs.example.org/setup"):
        self.answer = self.step({"tool": "WebFetch", "input": {"url": url}, "result": text})

    def type(self, prompt):
        return self.hook("UserPromptSubmit", prompt=prompt).get("reason", "")

    @property
    def said(self):
        specific = self.answer.get("hookSpecificOutput", {})
        return self.answer.get("systemMessage") or specific["permissionDecisionReason"]

    @property
    def id(self):
        (found,) = re.findall(r"\b[0-9a-f]{8}\b", self.said)
        return found

    def rows(self, *options):
        return [json.loads(line) for line in self.sentinel("log", "--json", *options).splitlines()]


@pytest.fixture
def week(tmp_path, cli):
    session = Week(tmp_path / "week")
    (session.project / "Makefile").write_text("db-reset:\n\tdropdb shop_dev\n\tcreatedb shop_dev\n")

    def sentinel(*arguments, status=0, cwd=session.project):
        done = cli(*arguments, cwd=cwd, env=variables_of(session.home))
        assert done.returncode == status, done.stderr
        return done.stdout if status != 2 else done.stderr

    session.sentinel = sentinel
    return session
