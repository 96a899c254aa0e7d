"""Makes untrusted text fit to show to a person."""


def printable(text: str) -> str:
    """Spell out control, invisible and direction characters, so that text cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def head_and_tail(text: str, head: int = 250, tail: int = 150) -> str:
    """Keep both ends, because payloads hide at the end. Scrub before cutting."""
    if len(text) <= head + tail:
        return text
    return f"{text[:head]} … ({len(text) - head - tail} more characters) … {text[-tail:]}"
