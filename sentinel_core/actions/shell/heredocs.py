"""Takes here-documents out of a command line before it is parsed.

The grammar misreads much of what may follow `<<WORD` on its line, misses backticks in the body, and takes
quadratic time on long lines there. So each likely here-document becomes a plain input redirection, and the
parser then confirms that it really stands where a redirection can.
"""

import re
from collections.abc import Set

from msgspec import Struct

from sentinel_core.actions.tracing.trace import Trace

PLACEHOLDER = "\ufde0"
_OPERATOR = re.compile(r"""(?<!<)<<(-?)[ \t]{0,9}((?:'[^'\n]{0,99}'|"[^"\n]{0,99}"|[^\s;&|<>()'"`]){1,99})""")
_QUOTING = str.maketrans("", "", "'\"\\")


class Heredoc(Struct):
    body: str
    expands: bool
    # Line and column in the original text.
    origin: tuple[int, int]
    confirmed: bool = False


def lift(source: str, mistaken: Set[tuple[int, int]], trace: Trace) -> tuple[str, list[Heredoc]]:
    """The text with `<PLACEHOLDER{index}` for each here-document, but for those at `mistaken` origins."""
    lines = source.split("\n")
    last_line_of = {line.strip("\t\r"): number for number, line in enumerate(lines)}
    pieces: list[str] = []
    found: list[Heredoc] = []
    number = body_start = 0
    while number < len(lines):
        line, taken = lines[number], 0
        if body_start <= number:
            body_start = number + 1
            while body_start < len(lines) and lines[body_start - 1].endswith("\\"):
                body_start += 1
        for match in _OPERATOR.finditer(line):
            trace.spend()
            delimiter = match[2].translate(_QUOTING)
            if (number, match.start()) in mistaken or last_line_of.get(delimiter, -1) < body_start:
                continue
            indent = "\t" if match[1] else ""
            end = body_start
            while end < len(lines) and lines[end].lstrip(indent).rstrip("\r") != delimiter:
                end += 1
            body = "\n".join([*(text.lstrip(indent) for text in lines[body_start:end]), ""])
            pieces += (line[taken : match.start()], f"<{PLACEHOLDER}{len(found)}")
            found.append(Heredoc(body, delimiter == match[2], (number, match.start())))
            taken, body_start = match.end(), end + 1
        pieces += (line[taken:], "\n")
        number = number + 1 if line.endswith("\\") else body_start
    return "".join(pieces), found
