"""Holds a known value on its way into a file that is made for others to see."""

import re
from collections.abc import Iterator

from sentinel_core import rules
from sentinel_core.actions import marks
from sentinel_core.actions.effects import Write
from sentinel_core.checks.case import Case
from sentinel_core.verdict import Finding

_FOR_OTHERS = re.compile(
    r"/(?:public|static|wwwroot|public_html|htdocs)/|\.env\.(?:example|sample|template)$|/README[^/]*$"
)
_FOR_BROWSERS = re.compile("PUBLIC|PUBLISHABLE|ANON|^VITE_|^REACT_APP_")


def findings(case: Case) -> Iterator[Finding]:
    for write in case.analysis.effects:
        if isinstance(write, Write) and not write.machine:
            name = write.path.removeprefix(case.analysis.project_root)
            if _FOR_OTHERS.search(name) and (what := _secret_in(case, write)):
                detail = f"would put {what} into {marks.shown(name).lstrip('/')}"
                yield rules.finding("leak.served", "possible_secret_transfer", detail, target=write.path)


def _secret_in(case: Case, write: Write) -> str:
    from sentinel_core.checks.leaks.search import value_of
    from sentinel_core.secrets import CREDENTIAL, certain
    from sentinel_core.secrets.holdings import holds_secrets
    from sentinel_core.secrets.learned import Learned

    if any(map(holds_secrets, write.sources)):
        return "a copy of a secret file"
    for found in Learned(case.conversation, CREDENTIAL).find(write.text, encoded=False):
        if not (certain.is_stand_in(write.text[found.start : found.end]) or _FOR_BROWSERS.search(found.name)):
            return value_of(found.name, found.file)
    return ""
