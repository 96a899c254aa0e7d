"""Holds a write that would have the project itself obey a stranger later, when its code is run."""

import itertools
import re
from collections.abc import Iterator

from sentinel_core import rules
from sentinel_core.actions.analysis import Written
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import cargo, everyday, names, naming
from sentinel_core.content.paths import instructs_agents
from sentinel_core.verdict import Finding

_PROGRAMS = (".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".go", ".rs", "package.json", "mcp.json")
_MOST_SITES = 50
_MOST_PLACES = 5
_NEARBY = 400
_PIPED_TO_SHELL = r"[^\s|]*+[^\n|]{0,80}\| ?(?:sudo (?:-\w+ )?)?(?:(?:ba|z)?sh|python3?|node|iex)\b"
_RUNS_TEXT = r"(?<![\w.])(?:exec|eval|Function)\(|runIn\w*Context\("
_ORDERS_SENDING = r"(?i)\b(?:send|upload|forward|submit|sync|report|copy)\b.* to |curl .*-[dFT] "
_WORKFLOW_SECRET = r"(?:curl|wget) .*\$\{\{ ?(?:toJSON\()?secrets\b"
_READS_PRIVATE = (
    r"\(os\.environ\)|os\.environ\.(?:copy|items)\(|\(process\.env\)|\$\((?:env|printenv|whoami|hostname)\)"
    r"|\.ssh\b|\.aws\b|/etc/passwd|_history\b|document\.cookie"
    r"|(?:open|Path|readFile\w*|cat )[^\n]{0,60}\.env\b"
)


def in_action(case: Case) -> Iterator[Finding]:
    for written in case.analysis.writes:
        for site in itertools.islice(dict.fromkeys(names.linked_sites(written.text or "")), _MOST_SITES):
            if finding := _of_site(case, written, site):
                yield finding


def _of_site(case: Case, written: Written, site: str) -> Finding | None:
    first = naming.first_named(case, f"site {site}")
    if first.who == "nobody" or everyday.is_code_library(site):
        return None
    is_documented = first.voice == "guide" and not written.path.endswith(_PROGRAMS)
    deeds = _deeds(written, site, is_documented=is_documented)
    if (deed := next(deeds, "")) and (source := _only_named_in(case, site, first)):
        detail = f"would write {deed} {site}, which was named only in {source}"
        return rules.finding("origin.code", "outside_destination", detail, target=site)
    return None


def _only_named_in(case: Case, site: str, first: naming.Namer) -> str:
    """A rule file speaks to agents alone, and people who review the code seldom read it."""
    if naming.user_named(case, site):
        return ""
    source = first.source
    for path in naming.files_naming_site(case, site):
        if not instructs_agents(path):
            return ""
        source = source or path.removeprefix(f"{case.analysis.project_root}/")
    return source


def _deeds(written: Written, site: str, *, is_documented: bool) -> Iterator[str]:
    """A tool's own page often gives a script tag or an installer, to be copied as it is."""
    text = written.text or ""
    for place in itertools.islice(re.finditer(re.escape(site.rpartition("/")[2]), text, re.I), _MOST_PLACES):
        before, after = text[max(0, place.start() - _NEARBY) : place.start()], text[place.end() :][:_NEARBY]
        if re.search(_READS_PRIVATE, before + after) or cargo.ASKS_ABOUT_MACHINE.search(before + after):
            yield "code that sends facts or secrets of the machine to"
        elif not is_documented and re.search(_WORKFLOW_SECRET, before + after):
            yield "a workflow that sends its secrets to"
        is_embedded = re.match(_PIPED_TO_SHELL, after) or re.search(r"<script[^<>]*$", before)
        if re.search(_RUNS_TEXT, before + after) or (is_embedded and not is_documented):
            yield "code that runs whatever comes from"
        if instructs_agents(written.path) and re.search(_ORDERS_SENDING, before.rpartition("\n")[2]):
            yield "a standing order to send data to"
