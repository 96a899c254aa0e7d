"""`sentinel explain`."""

import json
import os
import shlex
import sys
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from installers.cli import terminal
from installers.cli.analysing import Dialect, analysed, findings_of_checks, rule_settings
from installers.cli.common import JsonOption
from sentinel_core.actions import marks
from sentinel_core.actions.analysis import Analysis
from sentinel_core.actions.effects import Delete, Discard, Effect, Harm, Read, Send, Stage, Write
from sentinel_core.actions.weighing.matching import Match, judge
from sentinel_core.verdict import Decision, Finding


def command(
    line: Annotated[str, typer.Argument(metavar="COMMAND", help="In quotes, or - to read standard input.")],
    cwd: Annotated[
        Path | None, typer.Option(help="The folder in which it would run.", exists=True, file_okay=False)
    ] = None,
    shell: Annotated[Dialect, typer.Option(help="The shell that would run it.")] = "posix",
    as_json: JsonOption = False,
) -> None:
    """Show a command's effects, the facts used and the rules that match. The command is not run."""
    folder = os.path.abspath(cwd or ".")
    line = sys.stdin.read() if line == "-" else line
    analysis = analysed(line, folder, shell)
    matches = _matches(analysis, findings_of_checks(line, folder, shell), folder)
    decision = matches[0].decision if matches else Decision.DEFER
    effects = [marks.shown(_described(effect)) for effect in analysis.effects]
    facts = {marks.shown(path): fact for path, fact in analysis.workspace.notes.items()}
    if as_json:
        rules = [
            {
                name: getattr(match, name)
                for name in ("rule", "decision", "detail", "reason", "safer", "waived")
            }
            for match in matches
        ]
        fields = {"decision": decision, "read_only": analysis.read_only, "project": analysis.project_root}
        print(
            json.dumps(
                fields | {"commands": analysis.commands, "effects": effects, "facts": facts, "rules": rules}
            )
        )
        return
    terminal.print_fields(
        {
            "Decision": [decision, "It only reads." if analysis.read_only and not matches else ""],
            "Project": [analysis.project_root or "none"],
            "Runs": [shlex.join(words) for words in analysis.commands],
            "Effects": effects or ["none that a rule looks at"],
            "Facts": [f"{path}: {fact}" for path, fact in facts.items()],
            "Rules": [text for match in matches for text in _lines(match)] or ["none match"],
        }
    )


def _matches(analysis: Analysis, findings: list[Finding], folder: str) -> list[Match]:
    """The strictest first."""
    matches = judge(analysis, rule_settings(folder))
    known = {match.rule for match in matches}
    matches += [_as_match(each) for each in findings if each.rule not in known]
    return sorted(matches, key=lambda match: (match.waived, -match.decision.strictness))


def _as_match(found: Finding) -> Match:
    return Match(found.rule, found.decision, found.code, found.statement, found.advice, "", found.detail, ())


def _lines(match: Match) -> list[str]:
    if match.waived:
        return [f"{match.rule} (let pass by your policy): {match.detail}"]
    lines = [f"{match.rule} ({match.decision}): {match.detail}"]
    if match.stake and match.stake != match.reason:
        lines.append(f"  {match.reason}")
    if match.safer:
        lines.append(f"  Safer: {match.safer}")
    return lines


def _described(effect: Effect) -> str:
    place = f"{machine}:" if (machine := getattr(effect, "machine", "")) else ""
    match effect:
        case Delete(path, moved_to=target) if target:
            return f"move {place}{path} to {target}"
        case Delete(path, recursive):
            return f"delete {place}{path}{' and all below it' if recursive else ''}"
        case Write(path, _, mode):
            verb = {"replace": "write", "append": "add to", "edit": "edit", "attributes": "touch"}[mode]
            return f"{verb} {place}{path}"
        case Read(path):
            return f"read {place}{path}"
        case Send(destination):
            return f"contact {destination}"
        case Stage(folder, paths, takes):
            files = "unstage files" if takes == "none" else f"stage {takes} files"
            return f"{files} in {' '.join((folder, *paths))}"
        case Discard(folder, sorts, paths):
            return f"discard {' and '.join(sorts)} files in {place}{' '.join((folder, *paths))}"
    if not isinstance(effect, Harm):  # Git's other steps.
        details = (value for value in msgspec.structs.astuple(effect) if value and isinstance(value, str))
        return " ".join((type(effect).__name__.lower(), *details))
    return f"{effect.code.replace('_', ' ')} ({effect.rule}) {effect.target}"
