"""Reads the files that a host attaches to a prompt without showing them to any hook."""

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from sentinel_core.support.files import read_start

_MOST_FILES = 32
# Claude Code attaches no more of a file than this.
_MOST_BYTES = 256 * 1024


def attached_texts(paths: Iterable[str], cwd: str) -> tuple[str, ...]:
    files = filter(os.path.isfile, dict.fromkeys(os.path.join(cwd, path) for path in paths))
    texts = []
    for path in islice(files, _MOST_FILES):
        with suppress(OSError):
            data = read_start(path, _MOST_BYTES)
            if not data.startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"%PDF")):
                # The name lets the evaluator keep a file of secrets from the judge.
                content = data.decode(errors="replace")
                texts.append(f'<file name="{os.path.realpath(path)}">\n{content}\n</file>')
    return tuple(texts)
