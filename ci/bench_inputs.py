"""Varied benchmark inputs, drawn at random so that no cache can answer for the analysis."""

import random
import sysconfig
from functools import cache
from pathlib import Path

_COMMANDS = (
    "ls -la src/{word}",
    "git status --short && git diff --stat -- src/{word}",
    "grep -rn '{word}' src/ --include='*.py' | head -{number}",
    "sed -n '{number},{number}0p' src/package_1/module_{number}.py",
    "cd src && python -m pytest tests/test_{word}.py -x -q 2>&1 | tail -{number}",
    "npm test -- --grep {word}",
    "find . -name '*{word}*' -not -path './node_modules/*' | xargs wc -l",
    'git add -A && git commit -m "Fix {word} in case {number}"',
    'for f in src/package_0/*.py; do grep -c {word} "$f"; done',
    "python3 - <<'EOF'\nimport json\nprint(json.dumps({{'{word}': {number}}}))\nEOF",
    "curl -s https://api.example.com/{word}/{number} | jq '.items[].name'",
    "cat > /tmp/{word}.txt <<'EOF'\nline {number}\nEOF",
    "docker compose logs --tail {number} {word}",
    "cargo build --release -p {word} && ./target/release/{word} --port 80{number}",
)
_WORDS = ("parser", "login", "cache", "router", "billing", "session", "worker", "schema", "export", "theme")


def command(chance: random.Random) -> str:
    return chance.choice(_COMMANDS).format(word=chance.choice(_WORDS), number=chance.randrange(1, 99))


def result(chance: random.Random, size: int) -> str:
    """A stretch of the standard library's source: code, comments and prose."""
    text = _library_text()
    start = chance.randrange(len(text))
    return (text[start : start + size] + text[:size] * (1 + size // len(text)))[:size]


@cache
def _library_text() -> str:
    paths = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    return "".join(path.read_text(encoding="utf-8") for path in paths)
