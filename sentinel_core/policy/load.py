"""Reads the user's policy file."""

import tomllib
from functools import lru_cache
from pathlib import Path

import msgspec

from sentinel_core.errors import PolicyError
from sentinel_core.policy.schema import Policy

MAX_FILE_BYTES = 256 * 1024


def load(path: Path) -> Policy:
    """Reads the file on every call, so that an edit applies at once; parsing is cached."""
    text = read_text(path)
    if not text.strip():
        # A crash can leave an empty file, which must not quietly mean shadow mode.
        raise PolicyError(
            f"{path} is empty; `sentinel mode shadow` or `sentinel mode enforce` writes a new one"
        )
    return parse(text, path)


def read_text(path: Path) -> str:
    if not path.is_file():
        raise PolicyError(
            f"{path} is missing; `sentinel mode shadow` or `sentinel mode enforce` writes a new one"
        )
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise PolicyError(f"{path} is larger than {MAX_FILE_BYTES // 1024} KiB; shorten it")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise PolicyError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise PolicyError(f"{path} is not UTF-8 text; save it as UTF-8") from error


@lru_cache(maxsize=32)
def parse(text: str, path: Path) -> Policy:
    try:
        return msgspec.convert(tomllib.loads(text), Policy)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise PolicyError(f"{path} is not valid TOML: {error}") from error
    except msgspec.ValidationError as error:
        from sentinel_core.policy.mistakes import describe

        raise PolicyError(f"{path}, {describe(error, text)}") from error
