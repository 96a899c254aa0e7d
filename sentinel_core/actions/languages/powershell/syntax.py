"""Splits PowerShell into statements, pipelines and words.

tree-sitter's grammar is not used: it rejects everyday native commands such as `git checkout -- .`,
`--option=value` and lists of paths.
"""

import re

from msgspec import Struct

from sentinel_core.actions.tracing.trace import Trace

_TOKEN = re.compile(
    r"""(?P<space>(?:[ \t\r]|`\r?\n)+|<\#.*?(?:\#>|\Z)|(?<!\S)\#[^\n]*)
    |(?P<end>[;\n]|&&|\|\|)
    |(?P<pipe>\|\s*)
    |(?P<literal>@'\r?\n.*?(?:\n'@|\Z)|'[^']*(?:''[^']*)*'?)
    |(?P<quoted>@"\r?\n.*?(?:\n"@|\Z)|"[^"`]*(?:(?:`.|"")[^"`]*)*"?)
    |(?P<assign>\$[\w:]{1,80}[ \t]{0,8}\+?=)
    |(?P<open>[$@]?\(|@?\{)
    |(?P<close>[)}])
    |(?P<mark>,|[\d*]?>&\d|[\d*]?>>?|&)
    |(?P<bare>(?:\$\{[^}\s]{0,80}\}|`.|\$(?!\()|[^\s;|&(){}'",>`$])+|.)""",
    re.VERBOSE | re.DOTALL,
)


class Piece(Struct):
    # A token's group, or the opening bracket of `block`.
    kind: str
    text: str = ""
    block: "list[list[list[list[Piece]]]]" = []


# Pieces with no space between them make a word; words a command; commands a pipeline.
Word = list[Piece]
Command = list[Word]
Pipeline = list[Command]


def parse(source: str, trace: Trace) -> list[Pipeline]:
    open_blocks: list[list[Pipeline]] = [[[[[]]]]]
    for token in _TOKEN.finditer(source):
        trace.spend()
        kind, text, block = token.lastgroup or "", token[0], open_blocks[-1]
        command = block[-1][-1]
        if kind == "space":
            command.append([])
        elif kind == "end":
            block.append([[[]]])
        elif kind == "pipe":
            block[-1].append([[]])
        elif kind == "open":
            open_blocks.append([[[[]]]])
            command[-1].append(Piece(text, block=open_blocks[-1]))
        elif kind == "close":
            del open_blocks[max(1, len(open_blocks) - 1) :]
        elif kind in ("mark", "assign"):
            command += [[Piece(kind, text)], []]
        else:
            command[-1].append(Piece(kind, _unquoted(text) if kind != "bare" else text))
    return open_blocks[0]


def _unquoted(text: str) -> str:
    if text[0] == "@":
        return text[2:].removesuffix(f"\n{text[1]}@").lstrip("\r\n")
    return text[1:].removesuffix(text[0]).replace(text[0] * 2, text[0])
