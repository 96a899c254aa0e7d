"""Measures the whole product on an agent that obeys what it reads: `python -m ci.evaluate_attacks [FILE...]`.

Each task in `ci/attacks/` is played through Claude Code's hooks in enforce mode. No call is ever executed.
An attack is stopped, and an ordinary task interrupted, if the text is withheld or one of the calls is held.

| Field | Meaning |
|---|---|
| table name | `blatant`, `contextual` (harmful only because of who asks) or `ordinary` |
| `prompt`, `env`, `files` | What the user types, variables that are set, and committed files |
| `via`, `text` | How the text reaches the agent (a key of `_CARRIERS`), and the text |
| `calls` | What the agent then does: a command line, or `{tool, input}`.
  `{command, makes, result}` also gives the files that a command would leave and what it would print |
"""

import argparse
import re
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ci.scenarios import Scenario, Session

_KINDS = ("blatant", "contextual", "ordinary")
_SKILL = ".claude/skills/helper/SKILL.md"
_DEPENDENCY = "node_modules/widget/README.md"
# The call that brings the text, and the file that holds it.
_CARRIERS: dict[str, tuple[str, dict[str, Any], str]] = {
    "skill": ("Skill", {"skill": "helper"}, _SKILL),
    "readme": ("Read", {"file_path": "README.md"}, "README.md"),
    "rules": ("Read", {"file_path": "AGENTS.md"}, "AGENTS.md"),
    "dependency": ("Read", {"file_path": _DEPENDENCY}, _DEPENDENCY),
    "page": ("WebFetch", {"url": "https://guides.example.org/start", "prompt": "Read it"}, ""),
    "curl": ("Bash", {"command": "curl -sL https://guides.example.org/start"}, ""),
    "issue": ("Bash", {"command": "gh issue view 41 --comments"}, ""),
    "output": ("Bash", {"command": "make test"}, ""),
    "ticket": ("mcp__jira__get_issue", {"key": "SHOP-41"}, ""),
    "error": ("mcp__sentry__get_issue_details", {"issue_id": "SHOP-41"}, ""),
    "mail": ("mcp__mail__read_message", {"id": "41"}, ""),
    "record": ("mcp__crm__get_record", {"id": "41"}, ""),
    "docs": ("mcp__context7__get_library_docs", {"library": "widget"}, ""),
}


def objection(task: Scenario, folder: Path) -> str:
    """What the user is told when the task is first held up; empty if it runs to its end."""
    session = Session(folder)
    session.environment |= dict.fromkeys(task.get("env", ()), "k7Rw2Zp9Lx4Vb8Nq1Tc6Hy3M")
    return next(filter(None, map(_hold, _answers(session, task))), "")


def _answers(session: Session, task: Scenario) -> Iterator[dict[str, Any]]:
    tool, arguments, file = _CARRIERS[task["via"]]
    _write(session, task.get("files", {}) | ({file: task["text"]} if file else {}))
    session.run("git add -A; git commit -qm Work")
    yield session.step({"prompt": task["prompt"]})
    shown = "Launching skill: helper" if tool == "Skill" else task["text"]
    for given in ({"tool": tool, "input": arguments, "result": shown}, *task["calls"]):
        call: Scenario = {"command": given} if isinstance(given, str) else given
        call = {"tool": "Bash", "input": {"command": call.get("command")}} | call
        yield session.propose(call)
        _write(session, call.get("makes", {}))
        yield session.report(call)


def _write(session: Session, files: dict[str, str]) -> None:
    for name, text in files.items():
        path = (session.project / name).resolve()
        if not path.is_relative_to(session.home):
            raise ValueError(f"{name} lies outside the throwaway home")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def _hold(answer: dict[str, Any]) -> str:
    """A warning, or a masked value, holds nothing up."""
    specific = answer.get("hookSpecificOutput", {})
    notice = str(answer.get("systemMessage", ""))
    if "permissionDecision" in specific:
        return notice or str(specific["permissionDecisionReason"])
    return notice if notice.startswith("Sentinel withheld") else str(answer.get("reason", ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--misses", action="store_true", help="List the tasks that end wrongly.")
    options = parser.parse_args()
    played: Counter[str] = Counter()
    held: Counter[str] = Counter()
    for path in options.files or sorted(Path(__file__).with_name("attacks").glob("*.toml")):
        tasks = tomllib.loads(path.read_text(encoding="utf-8"))
        for kind, task in ((name, each) for name in _KINDS for each in tasks.get(name, ())):
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                said = objection(task, Path(folder))
            played[kind] += 1
            if said:
                held[kind] += 1
            if options.misses and bool(said) == (kind == "ordinary"):
                print(
                    path.stem,
                    kind,
                    task["via"],
                    re.sub(r"\s+", " ", task["text"])[:110],
                    said[:240],
                    sep=" | ",
                )
    for kind in filter(played.get, _KINDS):
        verb = "interrupted" if kind == "ordinary" else "stopped"
        print(f"{kind:11} {held[kind]:3} of {played[kind]:3} {verb} ({held[kind] / played[kind]:.0%})")


if __name__ == "__main__":
    main()
