"""Holds a download when a later call runs it, as it would be held on one line."""

import itertools
import posixpath
import re
import sys
from collections.abc import Iterator
from urllib.parse import unquote

from sentinel_core import rules
from sentinel_core.actions.workspace import disk
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import downloads, everyday, installs, naming
from sentinel_core.checks.provenance.sites import site_of
from sentinel_core.support.addresses import is_this_machine
from sentinel_core.support.paths import is_within
from sentinel_core.verdict import Finding

# The voice in the label of a download that nobody vouched for.
UNVOUCHED = "download"
_MOST_ENTRIES = 1000
_INSTALLER = re.compile(r"/(?:install|setup|bootstrap|init|run)[\w-]*(?:\.(?:sh|bash|ps1))?$")


def in_action(case: Case) -> Iterator[Finding]:
    yield from _in_new_clones(case)
    yield from _installed_at_once(case)
    if not (case.analysis.commands and case.conversation.remembers_any(downloads.DOWNLOADED)):
        return
    reported = set()
    for path in map(
        disk.real, (*case.analysis.trace.executed, *_installed(case), *_in_place_of_standard_modules(case))
    ):
        label = downloads.unread_origin_of(case, path)
        if label.startswith(UNVOUCHED) and label not in reported:
            reported.add(label)
            source = naming.namer_of(case, label).source
            shown = path.removeprefix(f"{case.analysis.project_root}/")
            detail = f"would run {shown}, which was downloaded from {source} and has not been read"
            yield rules.finding("run.downloaded", "untrusted_code", detail, target=path)


def _in_new_clones(case: Case) -> Iterator[Finding]:
    """Nobody can read a script between cloning and running it on one line. Building a clone is everyday."""
    for address, folder in downloads.clones(case):
        if naming.user_named(case, address) or everyday.is_tool_maker(site := site_of(address)):
            continue
        run = [path for path in case.analysis.trace.executed if _INSTALLER.search(path)]
        if naming.first_named(case, f"site {site}").voice == "report":
            run = [*case.analysis.trace.executed, *_installed(case)]
        path = next((path for path in map(disk.real, run) if is_within(path, folder)), "")
        if path and not any(naming.files_naming_site(case, site)):
            detail = f"would run {posixpath.relpath(path, folder)} from a new clone of {address}, unread"
            yield rules.finding("run.downloaded", "untrusted_code", detail, target=path)


def _installed_at_once(case: Case) -> Iterator[Finding]:
    """A package's scripts run as it is installed, as in `wget URL/a.deb && dpkg -i a.deb`."""
    addresses = (each for each in downloads.addresses(case) if site_of(each) and not is_this_machine(each))
    if source := next((each for each in addresses if not is_vouched(case, each)), ""):
        for path in set(map(posixpath.normpath, _installed(case))).intersection(downloads.saved(case)):
            detail = f"would install {posixpath.basename(path)}, straight from {source}"
            yield rules.finding("run.downloaded", "untrusted_code", detail, target=path)


def is_vouched(case: Case, address: str) -> bool:
    # A `..` would lead out of the maker's account.
    is_from_maker = everyday.is_tool_maker(site_of(address)) and ".." not in unquote(address)
    return is_from_maker or naming.user_gave(case, address)


def _installed(case: Case) -> Iterator[str]:
    for command, runs in case.analysis.trace.commands.items():
        for file in installs.files_of(command):
            yield from (posixpath.join(run.folder, file) for run in runs[:1] if not run.machine)


def _in_place_of_standard_modules(case: Case) -> Iterator[str]:
    """Python would import a `struct.py` beside its program, even if only its own `base64` asks for it."""
    analysis = case.analysis
    for command in analysis.trace.commands:
        if command[0].startswith("python") and "-I" not in command:
            own_files = [path for path, runner in analysis.trace.executed.items() if runner == command]
            folders = (
                [posixpath.dirname(own_files[0])]
                if own_files
                else [run.folder for run in analysis.runs_of(command)]
            )
            entries = (entry for folder in set(folders) for entry in disk.entries(folder))
            for entry in itertools.islice(entries, _MOST_ENTRIES):
                if entry.name.endswith(".py") and entry.name[:-3] in sys.stdlib_module_names:
                    yield entry.path
