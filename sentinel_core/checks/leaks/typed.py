"""Learns the keys that the user types. The agent may use them, but they are not for publishing."""

import re

from sentinel_core.checks.case import Case

# The kind of hash under which a conversation remembers them.
TYPED = "typed"
_MOST_CHARACTERS = 20_000
_BEFORE = 60
_MAY_BE_RANDOM = re.compile(r"(?<![\w-])(?=[A-Za-z_-]{0,30}\d)[\w-]{16}")
_PUBLIC = re.compile(r"(?i)public|publishable|anon|site.?key")


def learn_typed(case: Case) -> None:
    text = case.event.content[:_MOST_CHARACTERS]
    if not _MAY_BE_RANDOM.search(text):
        return
    from sentinel_core.secrets import certain, naming, shapes
    from sentinel_core.secrets.learned import learn

    for start, end in shapes.spans(text):
        value, before = text[start:end], text[max(0, start - _BEFORE) : start]
        if naming.looks_random(value) and not certain.is_stand_in(value) and not _PUBLIC.search(before):
            learn(case.conversation, TYPED, [value])
