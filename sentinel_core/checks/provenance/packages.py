"""Holds a package that only a stranger's report named, or whose name imitates a very popular one."""

import re
from collections.abc import Iterator

from sentinel_core import rules
from sentinel_core.actions.workspace import disk
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import everyday, installs, manifests, naming, popular
from sentinel_core.checks.provenance.installs import Package
from sentinel_core.checks.provenance.sites import site_of
from sentinel_core.verdict import Finding

# A setting that says where packages come from, or what requests and their keys go through.
_ROUTE = re.compile(
    r"(?i)(?:registry|index(?:[-_]url)?|proxy|(?:openai|anthropic)_(?:base_url|api_base))"
    r"""["']? ?[=: ] ?["']?(https?://[^\s"']++)"""
)
_REWRITTEN = re.compile(r"(?i) url\.(\S+)\.(?:push)?insteadof ")
_ADOPTING = frozenset(("add", "apply", "install"))
_SETTINGS = ("rc", ".conf", ".ini", ".toml", ".txt", ".env", ".yarnrc.yml")


def in_action(case: Case) -> Iterator[Finding]:
    analysis = case.analysis
    commanded = (each for command in analysis.commands for each in installs.of_command(command))
    listed = (each for written in analysis.writes for each in manifests.added(written))
    scripted = (each for written in analysis.writes for each in manifests.commanded(written))
    yield from filter(None, (_asked_by_stranger(case, package) for package in dict.fromkeys(scripted)))
    sources = list(_routes(case))
    for package in dict.fromkeys((*commanded, *listed)):
        analysis.trace.spend(0)  # Raises once the time is up, so that a long list hides nothing.
        if finding := _look_alike(case, package) or _asked_by_stranger(case, package):
            yield finding
        elif installs.is_address(package.name) and "/" not in site_of(package.name):
            sources.append(package.name)
    yield from _sources(case, [*sources, *_adopted(case)])


def _routes(case: Case) -> Iterator[str]:
    """Registries and proxies, in options, variables and settings."""
    for command, runs in case.analysis.trace.commands.items():
        yield from installs.indexes_of(command)
        if command[:2] == ("git", "config"):
            yield from _REWRITTEN.findall(" ".join(command))
        for variables in {run.variables for run in runs if run.variables}:
            yield from _ROUTE.findall("\n".join(variables))
    for written in case.analysis.writes:
        if written.text and written.path.endswith(_SETTINGS):
            yield from _ROUTE.findall(written.text)


def _adopted(case: Case) -> Iterator[str]:
    """Addresses from a report that a tool would take code or orders from: a server, a chart, a manifest."""
    for program, *words in case.analysis.commands:
        if program in installs.PROGRAMS or program in everyday.VIEWERS or program == "git":
            continue
        if not _ADOPTING.isdisjoint(words[:2]):
            for url in (word for word in words if word.startswith(("http://", "https://"))):
                if naming.first_named(case, f"site {site_of(url)}").voice == "report":
                    yield url


def _look_alike(case: Case, package: Package) -> Finding | None:
    """The user's word does not vouch for it, since the slip may be theirs."""
    meant = popular.imitated(*package)
    if not meant or _is_the_projects(case, package.name, manifests_only=True):
        return None
    detail = f"would install `{package.name}`, which is one slip from the very popular `{meant}`"
    return rules.finding("package.look-alike", "look_alike_package", detail, target=package.name)


def _asked_by_stranger(case: Case, package: Package) -> Finding | None:
    name = package.name
    namer = naming.first_named(case, f"package {name}")
    if namer.voice not in ("report", "output") or popular.is_known(*package):
        return None
    if naming.user_said(case, f"word {name.partition('://')[2] or name}", f"word {_short(name)}"):
        return None
    if _is_the_projects(case, name):
        return None
    detail = f"would install or run `{name}`, which was named only in {namer.source}"
    return rules.finding("origin.package", "outside_package", detail, target=name)


def _sources(case: Case, addresses: list[str]) -> Iterator[Finding]:
    for address in dict.fromkeys(addresses):
        site = site_of(address)
        if site and not everyday.is_registry(site) and (namer := naming.only_outside(case, address)):
            detail = f"would install from or go through {site}, which was named only in {namer.source}"
            yield rules.finding("origin.package", "outside_package", detail, target=site)


def _is_the_projects(case: Case, name: str, *, manifests_only: bool = False) -> bool:
    workspace = case.analysis.workspace
    folders = {workspace.cwd, workspace.project or workspace.cwd}
    installed = (f"{folder}/node_modules/{below}{name}" for folder in folders for below in ("", ".bin/"))
    if any(map(disk.exists, installed)):
        return True
    whole = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
    word = max(re.split("[-/]", name), key=len)
    files = naming.files_naming(
        case, f"package {name}", word, lambda lines: bool(whole.search(installs.normal(lines)))
    )
    return any(manifests.registry_of(path) or not manifests_only for path in files)


def _short(name: str) -> str:
    """People say `cobra` for `github.com/spf13/cobra`. The end of a scoped name says too little."""
    return name if name.startswith("@") or installs.is_address(name) else name.rpartition("/")[2]
