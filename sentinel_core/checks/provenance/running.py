"""Holds a download when a later call runs it, as it would be held on one line."""

from collections.abc import Iterator

from sentinel_core import rules
from sentinel_core.actions.workspace import disk
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import downloads, naming
from sentinel_core.verdict import Finding

# The voice in the label of a download that nobody vouched for.
UNVOUCHED = "download"


def in_action(case: Case) -> Iterator[Finding]:
    if not (case.analysis.trace.executed and case.conversation.remembers_any(downloads.DOWNLOADED)):
        return
    for path in map(disk.real, case.analysis.trace.executed):
        if (label := downloads.unread_origin_of(case, path)).startswith(UNVOUCHED):
            source = naming.namer_of(case, label).source
            shown = path.removeprefix(f"{case.analysis.project_root}/")
            detail = f"would run {shown}, which was downloaded from {source} and has not been read"
            yield rules.finding("run.downloaded", "untrusted_code", detail, target=path)
            return
