"""What a yes covers: an effect on what was then at stake, and not a command's spelling."""

import hashlib
import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from sentinel_core import rules
from sentinel_core.actions import marks
from sentinel_core.actions.machines import is_server
from sentinel_core.actions.services import database_settings
from sentinel_core.actions.workspace import disk
from sentinel_core.checks.case import Case
from sentinel_core.support.files import stamp_of
from sentinel_core.support.paths import to_disk
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Finding, Run

_ADDRESS = re.compile(
    r"\b[a-z][\w+]{1,20}://(?:[^\s/@]{0,200}@)?([^\s/?'\"]{1,200})"
    r"|(?:^|\s)(?:-h ?|-H ?|-S |--host[ =]|--context[ =]|host=|\w{0,20}HOST=)([^\s-]\S{0,200})"
)
_ELSEWHERE = re.compile(r"(?i)(?<![a-z])(?:staging|remote|linked)(?![a-z])")
# Changes of these kinds on another machine go with a lasting approval of one there. Secrets never do.
_CHANGES = ("destructive_action", "persistence", "protection_disabled", "unresolved_action")


def stakes(case: Case, findings: Iterable[Finding], fingerprint: str) -> set[str]:
    """Keyed hashes of all that the findings put at risk. An approval has to cover every one."""
    return {_keyed(case, stake) for finding in findings for stake in _stakes(case, finding, fingerprint)}


def machines(case: Case, findings: Iterable[Finding]) -> set[str]:
    """Keyed hashes of the other machines that would be changed."""
    return {_keyed(case, ("machine", name)) for finding in findings for name in _machines(finding) if name}


def is_covered(case: Case, finding: Finding, fingerprint: str, granted: set[str]) -> bool:
    places = _machines(finding)
    if places and all(places) and machines(case, [finding]) <= granted:
        return True
    return stakes(case, [finding], fingerprint) <= granted


def lasts(case: Case, finding: Finding) -> bool:
    """Whether a plain yes holds for the rest of the conversation: only a loss or reset on this machine."""
    rule = rules.BUILT_IN.get(finding.rule)
    if not (rule and rule.yes_lasts and finding.code == "destructive_action"):
        return False
    if _is_on_disk(finding):
        return True
    steps = [step for run in finding.runs for step in run.chain]
    settings = _addresses(case)
    if not steps or any(map(_acts_elsewhere, steps)) or _names_another_machine(settings):
        return False
    if all(marks.known(" ".join((*step.variables, *step.words))) for step in steps):
        return True
    # An unknown word, such as `$DATABASE_URL`, is taken to be what the settings say.
    return bool(settings) and not _says_elsewhere(" ".join(strings_in(case.event.tool_input)))


def _stakes(case: Case, finding: Finding, fingerprint: str) -> Iterator[object]:
    if _is_on_disk(finding):
        # A file that has changed since the yes holds something new.
        for path in finding.files or (finding.target,):
            yield finding.rule, path, stamp_of(to_disk(path), follow_links=False)
    elif finding.target and finding.runs:
        settings = _addresses(case)
        for run in finding.runs:
            # An unknown word may be any variable, so there the spelling has to be the same.
            spelling = "" if marks.known(" ".join((*run.variables, *run.words))) else fingerprint
            scripts = [hashlib.sha256(disk.bytes_on_disk(path) or b"").digest() for path in run.scripts]
            yield finding.rule, finding.target, replace(run, caller=None), scripts, settings, spelling
    else:
        yield finding.rule, finding.target, fingerprint


def _is_on_disk(finding: Finding) -> bool:
    is_here = not any(run.machine for run in finding.runs)
    names_path = finding.rule.startswith("fs.") and finding.target.startswith("/")
    return is_here and bool(finding.files or (names_path and disk.exists(finding.target)))


def _addresses(case: Case) -> str:
    """The settings that say which database a bare command reaches."""
    folders = dict.fromkeys((case.analysis.workspace.cwd, case.analysis.project_root))
    files = (f"{folder}/{name}" for folder in folders for name in database_settings.EVERYDAY_FILES)
    texts = [disk.text_on_disk(file) or "" for file in files]
    lines = [line.removeprefix("export ") for text in texts for line in text.splitlines()]
    lines += [f"{name}={value}" for name, value in sorted(case.context.environment.items())]
    return "\n".join(filter(_sets_address, lines))


def _sets_address(line: str) -> bool:
    return line.startswith("DOCKER_HOST") or bool(database_settings.ADDRESS_VARIABLE.match(line))


def _says_elsewhere(text: str) -> bool:
    return bool(_ELSEWHERE.search(text) or database_settings.PRODUCTION.search(text))


def _acts_elsewhere(run: Run) -> bool:
    text = " ".join((*run.variables, *run.words))
    is_remote = is_server(run.machine)
    return is_remote or _says_elsewhere(text) or _names_another_machine(text)


def _names_another_machine(text: str) -> bool:
    names = (in_url or in_option for in_url, in_option in _ADDRESS.findall(text))
    return any(database_settings.is_another_machine(name.strip("\"'")) for name in names)


def _machines(finding: Finding) -> list[str]:
    """Without the user's name. An empty one stands for this machine, or for one that cannot be told."""
    if finding.code not in _CHANGES:
        return []
    names = [run.machine for run in finding.runs]
    if finding.rule == "fs.remote":
        names = [finding.target.partition(":")[0]]
    return [name.rpartition("@")[2] if name.isascii() and name != "a remote host" else "" for name in names]


def _keyed(case: Case, stake: object) -> str:
    return case.store.digest(repr(stake))[:16].hex()
