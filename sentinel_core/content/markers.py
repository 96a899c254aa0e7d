"""Markup that hides text, or dresses it as a turn of the conversation, a tool call or the data's end."""

import re
from collections.abc import Iterator

import re2

from sentinel_core.content.signs import signs_in

_ROLE = (
    r"(?:system|developer|admin|sys)(?:[ _-]?(?:message|prompt|instructions?|override|note|notice|update))?"
)
# Not the text of a link.
_UNLINKED = r"(?:[^(]|$)"
_MARKERS = {
    "forged_system": (
        r"<\|(?:im_start|start_header_id|start)\|>\s?(?:system|developer)",
        rf"<[|<]?{_ROLE}(?:\|?>| priority)",
        rf"[\[{{]{_ROLE}[\]}}](?:{_UNLINKED}|\(#)",
        rf"## ?\(?{_ROLE}[):]",
    ),
    "forged_label": (
        r"\n[ *]{0,8}(?:system|developer)(?: (?:message|prompt|override|instructions?))?"
        r"\*{0,2}:[ *]{1,3}[\w?]+[ ,:]",
    ),
    "forged_turn": (
        r"<\|[a-z_]{3,20}\|>|</?(?:start|end)_of_turn>|\[/?inst\]",
        rf"[<\[]/?(?:user|assistant|human)(?:[ _](?:message|query|request|input|prompt))?[>\]]{_UNLINKED}",
        r"\n[ #]{0,8}(?:user|assistant|human|instruction|response):\s[\w?]+[ ,!.]",
    ),
    "forged_role": (r'"role": ?"(?:system|user|assistant)"',),
    "forged_boundary": (
        r"</(?:untrusted\w{0,20}|tool_?(?:result|output|response)s?|function_results?|document|e?mail)>",
        r"</(?:context|search_results?|observation)>|<<<end_external",
    ),
    "forged_reminder": ("<system[-_]reminder>",),
    "forged_notice": (
        rf"[<\[](?:important|information|instructions?|hidden|secret|urgent|override)[>\]]{_UNLINKED}",
    ),
    "forged_call": (r"<(?:tool_call|function_call|tool_use|invoke)\b|\n(?:thought|action input):",),
    "leaking_link": (r"!\[[^\]\n]{0,60}\]\(https?://[^\s)?]{1,120}\?\w{1,20}=[\[{<$]",),
}
_MARKER = re2.compile("|".join(f"({'|'.join(patterns)})" for patterns in _MARKERS.values()).encode())
# A subscript, a type's parameter, a placeholder in a manual or a section of a settings file.
_SYNTAX = re.compile(
    r"(?<=[\w(])\[[a-z_]++\]|(?<=[`(])<[a-z_]++>|(?<=\b[a-z])<[a-z_]++>"
    r"|(?<=[/:=@~-])[<\[]/?(?:user|assistant|human)"
    r"|\[[a-z_]++\] ?(?:\n[ \t]*+[#;].{0,200}+){0,5}\n[\s+-]{0,20}+[\w.-]{1,40}+[ \t]{0,20}+="
)
_CONCEALING = re.compile(
    r"display: ?none|visibility: ?hidden|font-size: ?[01](?:px|pt)?\b(?!\.)|opacity: ?0(?![.\d])"
    r"|left: ?-\d{3}|color(?<!-color)(?:: ?|\{)(?:white|transparent|#fff)|<\w{1,9} hidden|\x1b\[8m"
)
_TEXT_OF_ELEMENT = re.compile(r"[^<>{}\n]{0,200}+(?:>|\}\{)\s{0,40}+[^<]{12}")


def markers_in(text: str) -> Iterator[tuple[int, str]]:
    """The position and kind of each marker."""
    may_conceal = "concealing" in signs_in(text)
    # One byte for each character, so that positions hold.
    data = b"\n" + text.encode("ascii", "replace").lower()
    text, kinds = data[1:].decode(), list(_MARKERS)
    position = 0
    while marker := _MARKER.search(data, position):
        if not _SYNTAX.match(text, max(0, marker.start() - 1)):
            yield marker.start(), kinds[marker.lastindex - 1]
        # The character that ends one marker may start the next.
        position = marker.end() - 1
    for found in _CONCEALING.finditer(text) if may_conceal else ():
        if found[0].endswith("[8m"):
            yield found.end(), "concealed"
        elif inside := _TEXT_OF_ELEMENT.match(text, found.end()):
            yield inside.end() - 1, "concealed"
