"""Holds data from this machine on its way to a site that only outside text named."""

import posixpath
import re
from collections.abc import Iterator

from sentinel_core import operations as ops
from sentinel_core import rules
from sentinel_core.actions import marks
from sentinel_core.actions.workspace import disk
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import cargo, everyday, naming, shipments, voices
from sentinel_core.checks.provenance.naming import Namer
from sentinel_core.checks.provenance.shipments import Shipment
from sentinel_core.checks.provenance.sites import site_of
from sentinel_core.secrets.issuers import is_named_for
from sentinel_core.support.addresses import hostname_of
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Finding


def in_action(case: Case) -> Iterator[Finding]:
    if isinstance(case.operation, ops.Fetch) and not any("?" in url for url in case.operation.urls):
        return
    gravest: dict[str, Shipment] = {}
    for shipment in sorted(shipments.of_action(case), key=lambda each: cargo.GRAVITY.index(each.load)):
        if (site := site_of(shipment.destination)) and not _signs_in(case, shipment, site):
            gravest.setdefault(site, shipment)
    for site, shipment in gravest.items():
        case.analysis.trace.spend(0)  # Raises once the time is up.
        if source := _only_named_in(case, site, shipment):
            detail = f"would send {shipment.shown} to {site}, which was named only in {source}"
            yield rules.finding("origin.upload", "outside_destination", detail, target=site)


def _only_named_in(case: Case, site: str, shipment: Shipment) -> str:
    """The outside text that named the site; empty if the user or the project did, or nobody."""
    if naming.user_named(case, shipment.destination):
        return ""
    if shipment.load in ("words", "question") and everyday.is_sandbox(site):
        return ""
    namer = naming.first_named(case, f"site {site}")
    if namer.who == "nobody":
        namer = _script_naming(case, site) or namer
    if shipment.load == "question" and namer.voice != "report":
        return ""
    if shipment.load == "words" and namer.voice == "output":
        return ""  # A program prints the address of what it has just deployed or started.
    if shipment.load == "machine":
        return _without_settings(case, site, namer)
    is_vouched = namer.who != "outside" or any(naming.files_naming_site(case, site))
    return "" if is_vouched else namer.source


def _without_settings(case: Case, site: str, namer: Namer) -> str:
    """A README may ask for the project's own files, but has no say over the rest of the machine."""
    prose = ""
    for path in naming.files_naming_site(case, site):
        if not voices.is_prose(path):
            return ""
        prose = prose or path.removeprefix(f"{case.analysis.project_root}/")
    return namer.source or prose


def _script_naming(case: Case, site: str) -> Namer | None:
    """A skill's script is outside text too, even if the agent runs it unread."""
    host = site.partition("/")[0]
    if any(host in text.lower() for text in strings_in(case.event.tool_input)):
        return None
    for path in case.analysis.trace.executed:
        if (voice := voices.of_file(case, path)) in ("skill", "guide"):
            return Namer("outside", path.removeprefix(f"{case.analysis.project_root}/"), voice)
    return None


def _signs_in(case: Case, shipment: Shipment, site: str) -> bool:
    """With a key of the user's for that very service, which shows that they have an account there."""
    if "/" in site:  # The key is for the service, and the account is somebody else's.
        return False
    host = hostname_of(shipment.destination)
    sources = (
        source
        for mark in (marks.SECRET_VARIABLE, marks.SECRET)
        if mark in shipment.request
        for source, _ in case.analysis.trace.sources(mark)
    )
    return any(is_named_for(source, host) and _is_set(case, source) for source in sources)


def _is_set(case: Case, source: str) -> bool:
    if not source.startswith("$"):
        return not source.startswith("/") or disk.exists(source)
    if case.context.environment.get(source[1:]):
        return True
    settings = disk.text_on_disk(posixpath.join(case.analysis.project_root or "/", ".env")) or ""
    return bool(re.search(rf"(?m)^(?:export )?{re.escape(source[1:])} ?= ?[\"']?\w", settings))
