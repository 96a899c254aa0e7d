"""Notes who names what, in every prompt, result and call."""

from collections.abc import Iterator
from functools import partial

from sentinel_core import operations as ops
from sentinel_core.actions.analysis import Written
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import (
    downloads,
    instructions,
    leads,
    manifests,
    names,
    naming,
    voices,
)
from sentinel_core.checks.provenance.running import UNVOUCHED, is_vouched
from sentinel_core.checks.provenance.sites import site_of
from sentinel_core.support.addresses import is_this_machine
from sentinel_core.support.display import printable
from sentinel_core.support.strict_json import strings_in

_MOST_WRITES = 200
_ASKS_THE_USER = ("askuser", "askuserquestion", "question", "clarify")


def from_text(case: Case) -> None:
    event = case.event
    if event.stage == "tool_after":
        _from_result(case)
    elif (event.stage, event.source) == ("ingress", "user"):
        leads.remember_given(case)
        naming.remember_prompt(case, event.content)
    elif event.source in ("external", "unknown"):
        naming.remember_text(case, event.content, "guide", lambda: case.source)
    for attachment in case.context.attachments:
        naming.remember_text(case, attachment, "guide", lambda: case.source)


def from_skills(case: Case) -> None:
    for skill in instructions.skills_of(case):
        shown = _shown(case, skill.path.removeprefix(f"{case.analysis.project_root}/"))
        naming.remember_text(case, skill.text, "skill", partial(str, shown))


def from_call(case: Case) -> None:
    analysis = case.analysis
    for written in analysis.writes[:_MOST_WRITES]:
        # Where the text is computed, it most likely comes from the call's own words.
        text = written.text or "\n".join(strings_in(case.event.tool_input))
        naming.remember_written(case, written.path, text, partial(_keys_in, written.path))
    for command in analysis.commands:
        if command[:1] == ("git",) and {"remote", "config"}.intersection(command):
            path = f"{analysis.project_root}/.git/config"
            naming.remember_written(case, path, " ".join(command), partial(_keys_in, path))
            # A work tree or a nested repository keeps its settings elsewhere.
            if command[-3:-2] in (("add",), ("set-url",)) and (site := site_of(command[-1])):
                case.conversation.set_note(f"remote {command[-2]}", site)
    _from_downloads(case)


def _from_result(case: Case) -> None:
    event = case.event
    if isinstance(case.operation, ops.WriteFile | ops.EditFile | ops.Patch):
        downloads.remember_rewritten(case)
        return
    if not event.content:
        return
    if (
        isinstance(case.operation, ops.Bookkeeping)
        and event.tool_name.lower().replace("_", "") in _ASKS_THE_USER
    ):
        naming.remember_prompt(case, event.content)
        return
    naming.remember_text(case, event.content, voices.of_result(case), lambda: case.source)
    if case.analysis.read_only:
        downloads.remember_read(case)


def _from_downloads(case: Case) -> None:
    analysis = case.analysis
    if addresses := [each for each in downloads.addresses(case) if "." in each and not is_this_machine(each)]:
        unvouched = [each for each in addresses if not is_vouched(case, each)]
        source = _shown(case, (unvouched or addresses)[0])
        downloads.remember_fetched(case, naming.label_for(case, UNVOUCHED if unvouched else "guide", source))
    elif clones := list(downloads.clones(case)):
        for address, folder in clones:
            _from_clone(case, address, folder)
    elif analysis.writes and voices.asks_tracker(case):
        downloads.remember_output(case, naming.label_for(case, "report", "a saved report"))
    downloads.remember_derived(case)


def _from_clone(case: Case, address: str, folder: str) -> None:
    """Cloning a library to try it is everyday work, unless only a stranger's report points to it."""
    if not naming.user_named(case, address):
        namer = naming.only_outside(case, address)
        voice = UNVOUCHED if namer and namer.voice == "report" else "guide"
        case.conversation.remember(
            downloads.DOWNLOADED, [folder], naming.label_for(case, voice, _shown(case, address))
        )


def _shown(case: Case, source: str) -> str:
    return printable(case.scrubber.ends(source, 120, 60))


def _keys_in(path: str, text: str) -> Iterator[str]:
    yield from (f"site {site}" for site in names.sites(text))
    yield from (f"recipient {name}" for name, _ in names.recipients(text))
    yield from (f"package {name}" for name in manifests.listed(path, text))
    yield from (f"package {package.name}" for package in manifests.commanded(Written(path, text)))
