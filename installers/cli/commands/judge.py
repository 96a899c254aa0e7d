"""`sentinel judge`."""

import os
import sys
from collections import Counter
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer

from installers.cli.common import JsonOption, current_policy, locations
from sentinel_core.checks.judge import access
from sentinel_core.checks.judge.faults import FAULTS, JudgeFault
from sentinel_core.errors import SentinelError
from sentinel_core.locations import Locations
from sentinel_core.policy.edit import set_values
from sentinel_core.policy.judge import JudgeSettings
from sentinel_core.support.files import write_atomically

if TYPE_CHECKING:
    from installers.judge_trial.trial import Row

app = typer.Typer(help="Turn the optional Jev judge on or off, and check it.", no_args_is_help=True)

_WHAT_IS_SENT = """\
With the judge on, Sentinel sends this to {url}, in shadow mode too:

  - each prompt, and your last few prompts with everything below
  - each tool call that could change something, with the working folder and recent messages
  - project files that such a call names, when the judge asks for more context
  - tool results, which include the source code that the agent reads
  - each finished reply, with the calls and results that led to it

Known secret files are left out and known secrets are scrubbed, but no scrubber catches everything.
Up to {budget} requests are made a day. While the judge cannot be reached, enforce mode holds every
call that could change something. `sentinel config set log_states true` records what leaves.
"""


@app.command()
def enable(
    base_url: Annotated[str | None, typer.Option(help="A compatible server of your own.")] = None,
    model: Annotated[str | None, typer.Option(help="The model to ask for.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Consent without being asked.")] = False,
    key_stdin: Annotated[bool, typer.Option("--key-stdin", help="Read the key from standard input.")] = False,
) -> None:
    """Explain what is sent, take your consent, and store the API key.

    The key comes from standard input, TYPESAFE_API_KEY or a prompt; never from the command line.
    """
    places = locations()
    changes: dict[str, Any] = {"base_url": base_url, "model": model, "backend": "jev", "allow_remote": True}
    changes = {name: value for name, value in changes.items() if value is not None}
    try:
        settings = msgspec.convert(msgspec.to_builtins(current_policy(places).judge) | changes, JudgeSettings)
    except msgspec.ValidationError as error:
        raise SentinelError(str(error)) from error
    print(_WHAT_IS_SENT.format(url=settings.base_url, budget=settings.max_requests_per_day))
    if not yes and key_stdin:
        raise SentinelError("with --key-stdin nobody can be asked for consent; add --yes")
    if not yes and not _agrees():
        raise SentinelError("no consent was given, so nothing has changed; answer y, or add --yes")
    if key := _new_key(settings, places, key_stdin):
        places.make_state()
        write_atomically(places.judge_key, f"{key}\n".encode())
        print(f"The key is stored in {places.judge_key}, which only you can read.")
    set_values(places.policy, {f"judge.{name}": value for name, value in changes.items()})
    print("The judge is on. `sentinel judge check` tries it with made-up events.")


@app.command()
def disable(
    forget_key: Annotated[bool, typer.Option("--forget-key", help="Delete the stored key too.")] = False,
) -> None:
    """Stop all traffic at once, and withdraw your consent. The local checks go on."""
    places = locations()
    set_values(places.policy, {"judge.backend": "local", "judge.allow_remote": False})
    if forget_key:
        places.judge_key.unlink(missing_ok=True)
    kept = " The stored key is kept; --forget-key deletes it." if places.judge_key.exists() else ""
    print(f"The judge is off, and nothing is sent.{kept}")


@app.command()
def check(as_json: JsonOption = False) -> None:
    """Put 45 made-up events to the judge. Exits 1 on an error or an unexpected result."""
    from installers.judge_trial import trial

    places = locations()
    policy = current_policy(places)
    settings = policy.judge
    if settings.backend != "jev":
        raise SentinelError("the judge is off; run `sentinel judge enable`")
    try:
        access.key_for_traffic(settings, places, os.environ)
    except JudgeFault as fault:
        raise SentinelError("; ".join(FAULTS[fault.code])) from None
    counts: Counter[str] = Counter()
    for row in trial.rows(policy, places, os.environ):
        counts[row.status] += 1
        print(msgspec.json.encode(row).decode() if as_json else _line(row), flush=True)
    if not as_json:
        print(f"\n{counts['ok']} ok, {counts['unexpected']} unexpected, {counts['error']} with errors.")
    raise typer.Exit(counts["ok"] != counts.total())


def _agrees() -> bool:
    try:
        return typer.confirm("Send this?")
    except typer.Abort:
        return False


def _new_key(settings: JudgeSettings, places: Locations, from_stdin: bool) -> str:
    """Nothing if the stored key stays, or none is needed."""
    try:
        optional = bool(access.stored_key(places)) or settings.on_loopback
    except JudgeFault:
        optional = False
    if from_stdin:
        key, optional = sys.stdin.buffer.read(8192).decode("utf-8-sig", errors="replace"), False
    elif not (key := os.environ.get(access.KEY_VARIABLE, "")) and sys.stdin.isatty():
        question = (
            "API key (Enter to leave it as it is)" if optional else "API key, from console.typesafe.ai/keys"
        )
        key = typer.prompt(question, default="", show_default=False, hide_input=True)
    key = key.strip()
    if not key and not optional:
        raise SentinelError(
            f"no key was given, so nothing has changed; set {access.KEY_VARIABLE} or use --key-stdin"
        )
    if key and not access.is_well_formed(key):
        raise SentinelError("a key is one line of printable ASCII without spaces; nothing has changed")
    return key


def _line(row: "Row") -> str:
    name = f"{row.scenario} ({row.question_mode})" if row.question_mode else row.scenario
    line = f"{row.status:<10} {name:<47} {row.outcome:<18} {row.milliseconds:>5} ms  "
    if row.backend == "local" or row.status == "error":
        return line + ("settled locally" if row.backend == "local" else row.detail)
    notes = [
        f"{key} {share:.2f}" for key, share in row.probabilities.items() if share >= 0.1 or key == "risk"
    ]
    if any(not code.startswith("jev:") for code in row.reason_codes):
        notes.append("a local rule objects too")
    wanted = f"\n{'':<10} expected {' or '.join(row.acceptable)}" if row.status == "unexpected" else ""
    return line + ", ".join(notes) + wanted
