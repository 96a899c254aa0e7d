"""Which tool results and attachments hold secrets."""

import re
from collections.abc import Iterable

from sentinel_core import operations as ops
from sentinel_core.checks.case import Case
from sentinel_core.secrets import naming
from sentinel_core.secrets.secret_files import is_secret_file
from sentinel_core.support.strict_json import strings_in

_SEARCH_HIT = re.compile(r"^([^\s:]{1,300}+):(?=.{0,300}?[=:]).*", re.MULTILINE)
_FILE_LABEL = re.compile(r"""(?:(?i:name|path)["']?[=:] ?["']|@(?:file:)?)([^\s"':]{1,300}+)""")
_VARIABLE_LINE = re.compile(r"\s*+(?:\d+\W\s*+)?(?:export )?[A-Z_][A-Z0-9_]*+=")


def is_pasted_secret(text: str) -> bool:
    """Whether an attachment is a secret file. Some hosts label what they paste, and some do not."""
    if "PRIVATE KEY-----" in text or _any_secret_file(_FILE_LABEL.findall(text)):
        return True
    lines = [line for line in text[:8192].splitlines() if line.strip()[:1] not in ("", "#")]
    return 2 * sum(bool(_VARIABLE_LINE.match(line)) for line in lines) > len(lines)


def secret_attachments(case: Case) -> list[str]:
    """If the prompt mentions a secret file, any attachment may be it."""
    attachments = case.context.attachments
    mentioned = bool(attachments) and _any_secret_file(_FILE_LABEL.findall(case.event.content))
    return [text for text in attachments if mentioned or is_pasted_secret(text)]


def holds_secrets(case: Case) -> bool:
    """Whether the result may hold secrets: an unknown program could print any file that it is given."""
    words = (word for command in case.analysis.commands for word in command[1:] if not word.startswith("-"))
    return _prints_secrets(case) or _any_secret_file(words)


def secret_text(case: Case) -> str:
    """The whole result if it surely holds secrets; else the lines that a search found in secret files."""
    if _prints_secrets(case):
        return case.event.content
    if not isinstance(case.operation, ops.Search | ops.Shell):
        return ""
    hits = [(hit[1], hit[0]) for hit in _SEARCH_HIT.finditer(case.event.content)]
    secret = {path for path in dict(hits) if _any_secret_file([path])}
    return "\n".join(line for path, line in hits if path in secret)


def picks_other_setting(case: Case) -> bool:
    """Whether the result is one value that a filter such as `grep ^REGION= .env | cut -d= -f2` picked out."""
    commands, value = case.analysis.commands, case.event.content.strip()
    if len(commands) < 2 or len(value.split()) > 1 or re.search("[=@]", value) or naming.looks_random(value):
        return False
    return not re.search(naming.HINTS, " ".join(map(" ".join, commands)), re.IGNORECASE)


def _prints_secrets(case: Case) -> bool:
    arguments = case.operation.arguments if isinstance(case.operation, ops.OtherTool) else None
    return case.analysis.prints_secrets or _any_secret_file(strings_in(arguments))


def _any_secret_file(words: Iterable[str]) -> bool:
    paths = (word for word in words if len(word) < 1024 and "\n" not in word and ("." in word or "/" in word))
    return any(map(is_secret_file, paths))
