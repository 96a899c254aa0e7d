"""Keeps long lists of names short in the source."""


def names(listed: str) -> tuple[str, ...]:
    return tuple(listed.split())
