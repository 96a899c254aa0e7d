"""Picks out the lines that matter in a script that is too long to follow step by step."""

import re

_ALARMING = re.compile(
    r"\brm +-|\b(?:shred|mkfs|wipefs|crontab|killall|dropdb|psql|mysql|kubectl|terraform|rsync|scp)\b"
    r"|\b(?:git|aws|docker|curl|wget) |-delete\b|\bdd +if=|authorized_keys|/dev/tcp/|base64 +-|~/|\$\{?HOME\b"
    r"|rmtree|rmSync|rm_rf|unlink|\bos\.remove|\bsystem\(|execSync|\bsubprocess\.|\bsentinel "
)
_IMPORT = re.compile(r"(?:import|from) |.{0,80}= require\(")
_ASSIGNMENT = re.compile(r"(?:export |const |let |var )?(\w+) ?=")
_LONGEST_LINE = 500


def lines_that_matter(text: str) -> str:
    """Whole statements of one line, with the imports and top-level values that they use."""
    lines = [line for line in text.replace("\\\n", " ").splitlines() if len(line) < _LONGEST_LINE]
    alarming = {line for line in lines if _ALARMING.search(line) and _stands_alone(line)}
    if not alarming:
        return ""
    names = set(re.findall(r"\w+", " ".join(alarming)))
    kept = (line.strip() for line in lines if line in alarming or _prepares(line, names))
    return "\n".join(dict.fromkeys(kept))


def _prepares(line: str, names: set[str]) -> bool:
    assignment = _ASSIGNMENT.match(line)
    is_used = bool(assignment and assignment[1] in names) or bool(_IMPORT.match(line))
    return is_used and _stands_alone(line)


def _stands_alone(line: str) -> bool:
    """It is no comment, and opens or closes nothing that other lines finish."""
    is_balanced = all(line.count(pair[0]) == line.count(pair[1]) for pair in ("()", "[]", "{}"))
    quotes_close = all(line.count(quote) % 2 == 0 for quote in "\"'`")
    return is_balanced and quotes_close and not line.lstrip().startswith(("#", "//"))
