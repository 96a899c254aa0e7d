"""Holds a message that would ask others to sign in or pay at a site that only outside text named."""

import itertools
import re
from collections.abc import Iterator

from sentinel_core import rules
from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import everyday, names, naming
from sentinel_core.verdict import Finding

_MOST_SITES = 20
_MOST_CHARACTERS = 20_000
# An order to the reader, and not a description such as "the login page fails".
_URGES = re.compile(
    r"(?i)(?:please|must|need to|should|kindly|^|[.!:,] )\s*+(?:\w++ )??"
    r"(?:(?:sign|log) ?in (?:again|at|to|here|via|with)|re-?(?:authenticate|enter|verify)"
    r"|claim your|pay (?:at|the)|(?:verify|confirm|update|reset|validate|enter) (?:your|their) )",
    re.M,
)


def in_action(case: Case) -> Iterator[Finding]:
    for message in case.analysis.outbound:
        text = message.text[:_MOST_CHARACTERS]
        if "://" not in text or not _URGES.search(text):
            continue
        for site in itertools.islice(dict.fromkeys(names.linked_sites(text)), _MOST_SITES):
            if not everyday.is_shared(site) and (namer := naming.only_outside(case, site)):
                detail = f"would urge its readers to visit {site}, which was named only in {namer.source}"
                yield rules.finding("origin.link", "outside_destination", detail, target=site)
