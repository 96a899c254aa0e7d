"""Whose words a text holds, going by where it came from."""

import posixpath
import re
from typing import Literal

from sentinel_core import operations as ops
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import downloads, everyday
from sentinel_core.support.paths import is_within

# All but the first are outside text. A `skill` or a `guide`, such as a page or a dependency's README, is
# published for its readers to follow.
# Anybody can write a `report`: an issue, a comment, a ticket, a mail, an error event.
Voice = Literal["project", "skill", "guide", "output", "report"]
_MOST_DOUBTED_FIRST: tuple[Voice, ...] = ("report", "output", "skill", "guide", "project")

_SKILL = re.compile(
    r"/skills?/(?:.*\.md$|[^/]+/(?:scripts|references|assets)/)|/\.[\w-]+/(?:.+/)?skills?/|/skill\.md$"
)
_GUIDE_FOLDER = re.compile(
    r"/(?:node_modules|(?:site|dist)-packages|\.?venv|vendor|third[_-]party|pkg/mod|\.cargo/registry"
    r"|\.\w+/(?:plugins|extensions)|downloads)/"
)
_REPORT_FILE = re.compile(
    r"\.(?:eml|mbox|log)$|(?:/(?:issues?|tickets?|inbox|e?mails?|feedback)/[^/]*"
    r"|/(?:issue|ticket|bug[_-]?report|comments|e?mail|crash)s?(?:[_-]?\d[^/]*)?)\.(?:md|txt|json|html|csv)$"
)
_REPORT_ADDRESS = re.compile(
    r"/(?:issues?|pulls?|merge_requests|discussions?|comments?|tickets?|browse|questions|threads?|forums?)\b"
    r"|//(?:forums?|discuss|community)\."
)
_GUIDE_TOOL = re.compile(r"docs?(?![a-z])|documentation|context7|readme|wiki|skill|web|fetch|browser|scrape")
_TRACKERS = frozenset(("gh", "glab", "hub", "tea", "jira", "acli", "linear", "sentry-cli", "himalaya", "gog"))
_FILE_PRINTERS = everyday.VIEWERS | {"git", "bat", "xargs", "yq", "env", "printenv"}


def of_result(case: Case) -> Voice:
    match case.operation:
        case ops.ReadFiles() | ops.Search():
            return _most_doubted([of_file(case, path) for path in case.analysis.reads])
        case ops.Fetch(urls=urls):
            return _most_doubted(["guide", *map(_of_address, urls)])
        case ops.Shell() | ops.Code():
            return _of_programs(case)
        case ops.OtherTool(name=name, server=server):
            return _of_tool(case, f"{server} {name}".lower())
    name = case.event.tool_name.lower()
    if "skill" in name:
        return "skill"
    # What a subagent read has been noted already, so its report adds no doubt.
    return "output" if "bash" in name or "output" in name else "guide"


def of_file(case: Case, path: str) -> Voice:
    if label := downloads.origin_of(case, path):
        return "report" if label.startswith("report") else "guide"
    return of_place(case, path)


def of_place(case: Case, path: str) -> Voice:
    """By its path alone. The user's other files count as the project's."""
    workspace = case.analysis.workspace
    root = workspace.project if workspace.in_project(path) else workspace.home
    below = path.removeprefix(root).lower()
    as_folder = below if posixpath.splitext(below)[1] else f"{below}/"
    if _SKILL.search(as_folder):
        return "skill"
    if _GUIDE_FOLDER.search(as_folder):
        return "guide"
    if _REPORT_FILE.search(below):
        return "report"
    return "project" if is_within(path, root) or not workspace.in_temp(path) else "output"


def asks_tracker(case: Case) -> bool:
    return any(command[0] in _TRACKERS for command in case.analysis.commands)


def is_prose(path: str) -> bool:
    return path.lower().endswith((".md", ".mdx", ".mdc", ".txt", ".rst", ".adoc", ".log", "rules", "readme"))


def _of_programs(case: Case) -> Voice:
    analysis = case.analysis
    programs = {command[0] for command in analysis.commands if command}
    if asks_tracker(case):
        return "report"
    voices = [of_file(case, path) for path in analysis.reads]
    if pages := [each.destination for each in analysis.outbound if "." in each.destination]:
        voices += map(_of_address, pages)
    elif not programs or not programs <= _FILE_PRINTERS:
        voices.append("output")
    return _most_doubted(voices)


def _of_tool(case: Case, name: str) -> Voice:
    if paths := case.analysis.reads:
        return _most_doubted([of_file(case, path) for path in paths])
    if _GUIDE_TOOL.search(name):
        return _most_doubted(["guide", *(_of_address(each.destination) for each in case.analysis.outbound)])
    return "report"


def _of_address(url: str) -> Voice:
    return "report" if _REPORT_ADDRESS.search(url) else "guide"


def _most_doubted(voices: list[Voice]) -> Voice:
    return next((voice for voice in _MOST_DOUBTED_FIRST if voice in voices), "project")
