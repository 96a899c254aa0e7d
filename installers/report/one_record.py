"""`sentinel log ID`: one record in full, and what the user can do about it."""

from harnesses.recall import Recalled
from installers.cli import records, terminal
from installers.cli.common import ago
from installers.report import remedies
from installers.report.outcomes import outcome
from sentinel_core.evaluation import wording
from sentinel_core.locations import Locations
from sentinel_core.store import queries, stories
from sentinel_core.store.audit import Record
from sentinel_core.store.database import Store
from sentinel_core.store.stories import Story

_ENDINGS = {
    "asked": "you were asked, and no answer has been seen",
    "denied": "denied, so it did not run",
    "withheld": "withheld from the model",
    "masked": "the model read it with the secrets masked",
    "delivered": "the model read it",
    "ran": "it ran",
    "declined": "you were asked, and declined",
    "approved": "you approved it",
    "undone": "it ran, and you have undone it",
}


def show(record: Record, store: Store, locations: Locations, as_json: bool) -> None:
    states = queries.judge_states(store, record.id)
    story = stories.of(store, record.id)
    held = remedies.held_action(store, record)
    steps = remedies.for_record(store, record, held, story)
    action, _, reason = (f"{held.action}\n{held.reason}" if held else record.details).partition("\n")
    if story and not action and (case := Recalled(record, story, store, locations).from_transcript()):
        action = wording.shown_action(case)
    if as_json:
        commands = {step.label: step.command for step in steps}
        print(
            records.as_json(
                record, **records.told(story), action=action, judge_states=states, commands=commands
            )
        )
        return
    if record.reason_codes and not (action or story):
        action = "not stored"
    terminal.print_fields(
        {
            "Id": [record.id],
            "When": [f"{terminal.moment(record.time)} ({ago(record.time)})"],
            "Decision": [f"{outcome(record.decision, record.reason_codes)}: {_consequence(record)}"],
            "Outcome": [_ENDINGS.get(record.outcome, "")],
            "Agent": [", ".join(filter(None, (record.harness, record.stage, record.tool_name)))],
            "Conversation": [record.session_ref[:8]],
            "Action": [action],
            **_story_fields(story),
            "Reason": [reason, record.message],
            "Rules": [", ".join(record.rules)],
            "Reason codes": [", ".join(record.reason_codes)],
            "Judge": [", ".join(f"{name} {value:.2f}" for name, value in record.probabilities.items())],
            "Sent to Jev": states,
            "Took": [f"{record.duration_ms:.1f} ms"],
        }
    )
    for step in steps:
        print(f"\n{terminal.cell(step.explanation)}\n  {terminal.bold(terminal.cell(step.command))}")


def _story_fields(story: Story | None) -> dict[str, list[str]]:
    if not story:
        return {}
    return {
        "Project": [story.project],
        "Source": [story.source],
        "Program": list(dict.fromkeys(told.program for told in story.findings)),
        "Operand": list(dict.fromkeys(told.operand for told in story.findings)),
        "At stake": list(dict.fromkeys(told.stake for told in story.findings)),
    }


def _consequence(record: Record) -> str:
    if outcome(record.decision, record.reason_codes) == "RELEASED":
        return "an approval of yours covered it"
    if record.decision == "DEFER":
        return "let through with a warning" if record.reason_codes else "nothing was found"
    if record.stage == "reply":
        return "a reply is reported to you, never stopped"
    return "enforced" if record.enforced else "shadow mode, so nothing was stopped"
