"""Keeps long lists of words short in the source."""


def word_list(listed: str) -> tuple[str, ...]:
    return tuple(listed.split())
