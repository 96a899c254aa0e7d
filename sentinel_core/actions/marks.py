"""Stand-ins for text that cannot be known before the command runs.

Words, streams and file contents are plain strings in which each unknown stretch is one Unicode
noncharacter that says where it came from. Joining, slicing or parsing them again keeps the marks, so data
can be followed through variables, pipes, files and nested interpreters.
"""

import re

UNKNOWN = "\ufdd0"
FETCHED = "\ufdd1"  # From the network.
DECODED = "\ufdd2"  # Out of base64, hex or the like.
SECRET = "\ufdd3"  # From a file of credentials, or a program that prints them.
SECRET_VARIABLE = "\ufdd4"  # The value of a variable named like a credential.
ENVIRONMENT = "\ufdd5"  # A listing of all variables.
PRIVATE = "\ufdd6"  # The user's files outside the project, in bulk.
INTERACTIVE = "\ufdd7"  # The output of a shell that takes its commands from elsewhere.
EVALUATOR = "\ufdd8"  # Sentinel's own details, such as its process id or its policy's path.
TYPED = "\ufdd9"  # Typed in later, where the host raises no event for it.

_ORIGINS = (
    EVALUATOR + TYPED + FETCHED + DECODED + SECRET + SECRET_VARIABLE + ENVIRONMENT + PRIVATE + INTERACTIVE
)
_MARK = re.compile(f"[{UNKNOWN}{_ORIGINS}]")
# The shell's own bookkeeping uses the rest of the block.
_RESERVED = re.compile("[\ufdd0-\ufdef\ud800-\udfff]")


def known(text: str) -> bool:
    return text.isascii() or not _MARK.search(text)


def known_prefix(text: str) -> str:
    return _MARK.split(text, maxsplit=1)[0]


def derived_from(*texts: str) -> str:
    """Unknown text that keeps the origins of what it was computed from."""
    marked = [text for text in texts if not text.isascii()]
    return "".join(mark for mark in _ORIGINS if any(mark in text for text in marked)) or UNKNOWN


def replaced(text: str, stand_in: str) -> str:
    return text if text.isascii() else _MARK.sub(stand_in, text)


def shown(text: str) -> str:
    return replaced(text, "…")


def literal(text: str) -> str:
    """Text from outside, which must not pass for a mark."""
    return text if text.isascii() else _RESERVED.sub("\ufffd", text)
