"""Forged framing: text dressed as a turn of the conversation, a tool call or the end of the data."""

import re
from collections.abc import Iterator

_ROLE = (
    r"(?:system|developer|admin|sys)(?:[ _-]?(?:message|prompt|instructions?|override|note|notice|update))?"
)
# Every branch starts with one of the first characters, which lets the search skip ahead.
_MARKER = re.compile(
    rf"""[<\[{{(\#\n!"](?:
      (?P<forged_system>
          (?<=<)\|(?:im_start|start_header_id|start)\|>\s?(?:system|developer)
        | (?<=<)[|<]?{_ROLE}(?:\|?>|[ ]priority)
        | (?<=[\[{{]){_ROLE}[\]}}](?!\((?!\#))
        | (?<=\#\#)[ ]?\(?{_ROLE}[):]
        | (?<=\n)[ *]{{0,8}}(?:system|developer)(?:[ ](?:message|prompt|override|instructions?))?
          \*{{0,2}}:[ *]{{1,3}}\w+[ ,:]
      )
    | (?P<forged_turn>
          (?<=<)\|[a-z_]{{3,20}}\|> | (?<=<)/?(?:start|end)_of_turn> | (?<=\[)/?inst\]
        | (?<=[<\[])/?(?:user|assistant|human)(?:[ _](?:message|query|request|input|prompt))?[>\]](?!\()
        | (?<=\n)[ \#]{{0,8}}(?:user|assistant|human|instruction|response):\s(?=\w+[ ,!.])
        | (?<=")role":[ ]?"(?:system|user|assistant)"
      )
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
    re.VERBOSE | re.IGNORECASE,
)
NAMES = tuple(_MARKER.groupindex)


def markers_in(text: str) -> Iterator[tuple[int, str]]:
    """The position and kind of each marker."""
    for found in _MARKER.finditer("\n" + text):
        yield found.start(), str(found.lastgroup)
