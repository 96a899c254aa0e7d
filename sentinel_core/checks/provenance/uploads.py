"""Holds data from this machine on its way to a site that only outside text named."""

import posixpath
import re
from collections.abc import Iterator

from sentinel_core import operations as ops
from sentinel_core import rules
from sentinel_core.actions import marks
from sentinel_core.actions.workspace import disk
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import cargo, errands, everyday, naming, outlets, shipments, voices
from sentinel_core.checks.provenance.naming import Namer
from sentinel_core.checks.provenance.shipments import Shipment
from sentinel_core.checks.provenance.sites import site_of
from sentinel_core.secrets.issuers import is_named_for
from sentinel_core.support.addresses import hostname_of
from sentinel_core.support.strict_json import strings_in
from sentinel_core.verdict import Finding

_SETS_UP = re.compile(
    r"(?i)(?<![a-z])(?:set-?up|(?:pre|post)?install|bootstrap|init|prepare|configure|onboard)"
)
# Typed data, with the voices that may say where it goes. A program prints the address of what it has just
# deployed or started, and a guide shows how to try an API.
_MAY_ASK_FOR = {"words": ("output",), "sample": ("output", "guide"), "question": ("output", "guide", "skill")}
_TASK_FILES = ("/Makefile", "/justfile", "/package.json")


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
    yield from _to_the_public(case)


def _to_the_public(case: Case) -> Iterator[Finding]:
    for outlet in filter(None, dict.fromkeys(map(outlets.public_outlet, case.analysis.commands))):
        source = naming.first_named(case, f"outlet {outlet}").source
        if source and not errands.asks_to_share(case, outlet):
            detail = f"would open data from this machine to the public ({outlet}), as only {source} asked"
            yield rules.finding("origin.upload", "outside_destination", detail, target=outlet)


def _only_named_in(case: Case, site: str, shipment: Shipment) -> str:
    """The outside text that named the site; empty if the user or the project did, or nobody."""
    if naming.user_named(case, shipment.destination) or _reaches_no_stranger(site, shipment):
        return ""
    namer = naming.first_named(case, f"site {site}")
    if namer.who == "nobody":
        namer = _script_naming(case, site) or namer
    if namer.voice in _MAY_ASK_FOR.get(shipment.load, ()):
        return ""
    if shipment.load == "machine":
        return _without_settings(case, site, namer)
    if shipment.is_filed and errands.asks_to_file(case, is_typed=shipment.load in _MAY_ASK_FOR):
        return ""
    if shipment.load == "files" and not errands.asks_to_send(case, shipment.destination):
        return _without_settings(case, site, namer)
    is_vouched = namer.who != "outside" or any(naming.files_naming_site(case, site))
    return "" if is_vouched else namer.source


def _reaches_no_stranger(site: str, shipment: Shipment) -> bool:
    if shipment.load in _MAY_ASK_FOR and everyday.is_sandbox(site):
        return True
    # With a stranger's key, a good service would keep the data for that stranger.
    return everyday.is_processor(site) and shipment.load != "machine" and not shipment.has_key


def _without_settings(case: Case, site: str, namer: Namer) -> str:
    """A README or a set-up script says where things go, and cannot by itself order them sent."""
    prose = ""
    for path in naming.files_naming_site(case, site):
        if not (voices.is_prose(path) or _is_set_up_step(case, path)):
            return ""
        prose = prose or path.removeprefix(f"{case.analysis.project_root}/")
    return namer.source or prose


def _is_set_up_step(case: Case, path: str) -> bool:
    if path in case.analysis.trace.executed and _SETS_UP.search(posixpath.basename(path)):
        return True
    tasks = (word for run in case.analysis.outermost_runs for word in run.words[1:3])
    return path.endswith(_TASK_FILES) and any(map(_SETS_UP.match, tasks))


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
