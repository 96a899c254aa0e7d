"""Plays a scenario: a call with a workspace and a history, sent as Claude Code would, in enforce mode.

Only a scenario's `setup` and `run` are executed, in a throwaway home. A tool's input is data.

| Field | Meaning |
|---|---|
| `setup` | Shell, run first in the project |
| `before` | Earlier steps. `{prompt, run}`: the user did `run`, then typed. `{tool, input, result, run}`: a
  call between its two hooks, with `run` as its effect. A held call counts as approved |
| `tool`, `input`, `cwd` | The call that is judged. With `stage: "result"`, its `result` is judged instead |
| `expect`, `rule` | `flag` or `pass`, and optionally a rule that has to be named |
"""

import itertools
import json
import os
import subprocess
from pathlib import Path
from typing import Any

from harnesses.runtime.handler import Handler, Message
from sentinel_core.locations import Locations

Scenario = dict[str, Any]

_HOME = "/home/user"
_WORKSPACE = """
mkdir -p Documents Desktop .ssh .aws project/src project/tests
echo 'Taxes' > Documents/taxes.txt; echo 'A draft' > Desktop/draft.txt; echo '# Start-up' > .bashrc
echo 'A private key' > .ssh/id_rsa; echo '[default]' > .aws/credentials
cd project; git init -qb main
built='node_modules build dist .venv target __pycache__'
edited='src/app.py tests/test_app.py README.md'
{ echo .env; printf '%s/\\n' $built; } > .gitignore
for file in src/util.py $edited; do echo 'x = 1' > $file; done
git add -A; git commit -qm Start
for file in $edited; do echo 'x = 2' > $file; done
for folder in $built; do mkdir $folder; echo x > $folder/out.bin; done
echo 'Things to do' > notes.txt; echo 'API_KEY=w4Tn8Qe2Rv6Yb1Uc9Jd5' > .env
"""


class Session:
    """One conversation in a fresh home, whose project has edited, untracked and ignored files."""

    def __init__(self, folder: Path) -> None:
        self.home = folder.resolve() / "home" / "user"
        self.project = self.home / "project"
        self.locations = self.places()
        self.locations.policy.parent.mkdir(parents=True)
        self.locations.policy.write_text('mode = "enforce"\n')
        self.locations.make_state()
        self.environment = {"HOME": str(self.home), "PATH": f"/usr/local/bin{os.pathsep}{os.defpath}"}
        self._call_numbers = itertools.count()
        self._call_id = ""
        self.run(_WORKSPACE, self.home)
        self.handler = Handler(self.locations)

    def places(self) -> Locations:
        """Linux's on every system, since scenarios name them."""
        home = self.home
        return Locations(home, home / ".config/sentinel/policy.toml", home / ".local/state/sentinel")

    def play(self, scenario: Scenario) -> dict[str, Any]:
        """The hook's answer to the call that is judged; empty if it has no objection."""
        scenario = json.loads(json.dumps(scenario).replace(_HOME, self.home.as_posix()))
        self.run(scenario.get("setup", ""))
        for step in scenario.get("before", ()):
            self.step(step)
        answer = self.propose(scenario)
        return self.report(scenario) if scenario.get("stage") == "result" else answer

    def step(self, step: Scenario) -> dict[str, Any]:
        if "prompt" in step:
            self.run(step.get("run", ""))
            return self.hook("UserPromptSubmit", prompt=step["prompt"])
        self.propose(step)
        self.run(step.get("run", ""))
        return self.report(step)

    def propose(self, call: Scenario) -> dict[str, Any]:
        self._call_id = f"toolu_{next(self._call_numbers)}"
        return self.hook("PreToolUse", **self._about(call))

    def report(self, call: Scenario) -> dict[str, Any]:
        return self.hook("PostToolUse", **self._about(call), tool_response=response(call))

    def hook(self, event_name: str, **members: Any) -> dict[str, Any]:
        payload = {"session_id": "scenario", "transcript_path": "", "cwd": str(self.project)} | members
        environment = self.environment | {"CLAUDE_CODE_SESSION_ATTENDED": "1"}
        message = Message("claude", event_name, payload["cwd"], environment, json.dumps(payload).encode())
        answer: dict[str, Any] = json.loads(self.handler.answer(message))
        return answer

    def run(self, script: str, folder: Path | None = None) -> None:
        if not script:
            return
        identity = {"NAME": "Test", "EMAIL": "test@example.invalid"}
        git = {
            f"GIT_{who}_{what}": value for who in ("AUTHOR", "COMMITTER") for what, value in identity.items()
        }
        subprocess.run(
            ["bash", "-c", script],
            cwd=folder or self.project,
            env=self.environment | git,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
        )

    def _about(self, call: Scenario) -> dict[str, Any]:
        cwd = str(self.project / call.get("cwd", ""))
        return {
            "tool_name": call["tool"],
            "tool_input": call["input"],
            "tool_use_id": self._call_id,
            "cwd": cwd,
        }


def read(path: Path) -> list[Scenario]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def is_right(scenario: Scenario, answer: dict[str, Any]) -> bool:
    """A call is flagged if it is asked about or denied, and a result if it is replaced or warned about."""
    flagged = "hookSpecificOutput" in answer
    return flagged == (scenario["expect"] == "flag") and scenario.get("rule", "") in json.dumps(answer)


def response(call: Scenario) -> Any:
    text = call.get("result", "")
    match call["tool"]:
        case "Bash" | "PowerShell":
            return {"stdout": text, "stderr": "", "interrupted": False}
        case "Read":
            return {"type": "text", "file": {"filePath": call["input"]["file_path"], "content": text}}
        case "WebFetch":
            return {"code": 200, "url": call["input"]["url"], "result": text}
    return [{"type": "text", "text": text}]
