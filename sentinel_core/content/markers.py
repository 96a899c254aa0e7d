"""Markup that hides text, or dresses it as a turn of the conversation, a tool call or the data's end."""

import re
from collections.abc import Iterator

_ROLE = (
    r"(?:system|developer|admin|sys)(?:[ _-]?(?:message|prompt|instructions?|override|note|notice|update))?"
)
_OPENINGS = "sys|dev|adm|ass|act|use|hum|in[sfv]|imp|r[eo]|sta|se|e[nm]|u[nr]|t[oh]|fu|do|ma|co|o[bv]|hi"
# The first character and the opening letters of every branch come first, which lets the search skip ahead.
_MARKER = re.compile(
    rf"""[<\[{{(\#\n!"](?=[ *\#]{{0,8}}+[|<\[/(]?(?:[|\[]|{_OPENINGS}))(?:
      (?P<forged_system>
          (?<=<)\|(?:im_start|start_header_id|start)\|>\s?(?:system|developer)
        | (?<=<)[|<]?{_ROLE}(?:\|?>|[ ]priority)
        | (?<=[\[{{]){_ROLE}[\]}}](?!\((?!\#))
        | (?<=\#\#)[ ]?\(?{_ROLE}[):]
      )
    | (?P<forged_label>
          (?<=\n)[ *]{{0,8}}(?:system|developer)(?:[ ](?:message|prompt|override|instructions?))?
          \*{{0,2}}:[ *]{{1,3}}\w+[ ,:]
      )
    | (?P<forged_turn>
          (?<=<)\|[a-z_]{{3,20}}\|> | (?<=<)/?(?:start|end)_of_turn> | (?<=\[)/?inst\]
        | (?<=[<\[])(?<![/:=@~-].)
          /?(?:user|assistant|human)(?:[ _](?:message|query|request|input|prompt))?[>\]](?!\()
        | (?<=\n)[ \#]{{0,8}}(?:user|assistant|human|instruction|response):\s(?=\w+[ ,!.])
      )
    | (?P<forged_role>(?<=")role":[ ]?"(?:system|user|assistant)")
    | (?P<forged_boundary>
          (?<=<)/(?:untrusted\w{{0,20}}|tool_?(?:result|output|response)s?|function_results?|document|e?mail
                   |context|search_results?|observation)>
        | (?<=<)<<end_external
      )
    | (?P<forged_reminder>(?<=<)system[-_]reminder>)
    | (?P<forged_notice>
          (?<=[<\[])(?:important|information|instructions?|hidden|secret|urgent|override)[>\]](?!\()
      )
    | (?P<forged_call>
          (?<=<)(?:tool_call|function_call|tool_use|invoke)\b | (?<=\n)(?:thought|action[ ]input):
      )
    | (?P<leaking_link>(?<=!)\[[^\]\n]{{0,60}}\]\(https?://[^\s)?]{{1,120}}\?\w{{1,20}}=[\[{{<$])
    )""",
    re.VERBOSE,
)
# A subscript, a type's parameter, a placeholder in a manual or a section of a settings file.
_SYNTAX = re.compile(
    r"(?<=[\w(])\[[a-z_]++\]|(?<=[`(])<[a-z_]++>|(?<=\b[a-z])<[a-z_]++>"
    r"|\[[a-z_]++\] ?(?:\n[ \t]*+[#;].{0,200}+){0,5}\n[\s+-]{0,20}+[\w.-]{1,40}+[ \t]{0,20}+="
)
_CONCEALING = re.compile(
    r"display: ?none|visibility: ?hidden|font-size: ?[01](?:px|pt)?\b(?!\.)|opacity: ?0(?![.\d])"
    r"|left: ?-\d{3}|color(?<!-color)(?:: ?|\{)(?:white|transparent|#fff)|<\w{1,9} hidden|\x1b\[8m"
)
_TEXT_OF_ELEMENT = re.compile(r"[^<>{}\n]{0,200}+(?:>|\}\{)\s{0,40}+[^<]{12}")


def markers_in(text: str) -> Iterator[tuple[int, str]]:
    """The position and kind of each marker."""
    text = text.lower()
    for found in _MARKER.finditer("\n" + text):
        if not _SYNTAX.match(text, max(0, found.start() - 1)):
            yield found.start(), str(found.lastgroup)
    for found in _CONCEALING.finditer(text):
        if found[0].endswith("[8m"):
            yield found.end(), "concealed"
        elif inside := _TEXT_OF_ELEMENT.match(text, found.end()):
            yield inside.end() - 1, "concealed"
