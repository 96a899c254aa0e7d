"""Reads one policy file."""

import tomllib
from functools import lru_cache
from pathlib import Path

import msgspec

from sentinel_core.errors import PolicyError
from sentinel_core.policy.layers import Layer, Scope, given_keys
from sentinel_core.policy.schema import Policy
from sentinel_core.support.files import read_start

MAX_FILE_BYTES = 256 * 1024


def load(path: Path) -> Policy:
    """The user's file alone. `Policies` gives what is in force."""
    return read_layer(path, "user").policy


def read_layer(path: Path, scope: Scope) -> Layer:
    text = read_text(path)
    if scope == "user" and not text.strip():
        # A crash can leave an empty file, which must not quietly mean shadow mode.
        raise PolicyError(
            f"{path} is empty; `sentinel mode shadow` or `sentinel mode enforce` writes a new one"
        )
    return parse(text, path, scope)


def read_text(path: Path) -> str:
    if not path.is_file():
        raise PolicyError(
            f"{path} is missing; `sentinel mode shadow` or `sentinel mode enforce` writes a new one"
        )
    try:
        data = read_start(path, MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise PolicyError(f"{path} is larger than {MAX_FILE_BYTES // 1024} KiB; shorten it")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise PolicyError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise PolicyError(f"{path} is not UTF-8 text; save it as UTF-8") from error


@lru_cache(maxsize=32)
def parse(text: str, path: Path, scope: Scope = "user") -> Layer:
    try:
        table = tomllib.loads(text)
        policy = msgspec.convert(table, Policy)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise PolicyError(f"{path} is not valid TOML: {error}") from error
    except msgspec.ValidationError as error:
        from sentinel_core.policy.mistakes import describe

        raise PolicyError(f"{path}, {describe(error, text)}") from error
    return Layer(scope, path, policy, tuple(given_keys(table, policy)))
