"""Reads one policy file."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import msgspec

from sentinel_core import locations
from sentinel_core.errors import PolicyError
from sentinel_core.policy.layers import Layer, Scope, given_keys
from sentinel_core.policy.rules import SYSTEM_RULES
from sentinel_core.policy.schema import Policy
from sentinel_core.support.files import read_start

MAX_FILE_BYTES = 256 * 1024


def load(path: Path) -> Policy:
    """The user's file alone. `Policies` gives what is in force."""
    return read_layer(path, "user", system_layer()).policy


def system_layer() -> Layer | None:
    """Raises `PolicyError` if it is there and wrong. It may be hidden by a folder that users cannot enter."""
    try:
        locations.SYSTEM_POLICY.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise PolicyError(f"cannot read {locations.SYSTEM_POLICY}: {error.strerror}") from error
    return read_layer(locations.SYSTEM_POLICY, "system")


def read_layer(path: Path, scope: Scope, system: Layer | None = None) -> Layer:
    text = read_text(path)
    if scope == "system" and not text.strip():
        raise PolicyError(f"{path} is empty; the administrator has to mend it")
    if scope == "user" and not text.strip():
        # A crash can leave an empty file, which must not quietly mean shadow mode.
        raise PolicyError(
            f"{path} is empty; `sentinel mode shadow` or `sentinel mode enforce` writes a new one"
        )
    return parse(text, path, scope, system)


def read_text(path: Path) -> str:
    try:
        data = read_start(path, MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise PolicyError(f"{path} is larger than {MAX_FILE_BYTES // 1024} KiB; shorten it")
        return data.decode("utf-8-sig")
    except FileNotFoundError as error:
        raise PolicyError(
            f"{path} is missing; `sentinel mode shadow` or `sentinel mode enforce` writes a new one"
        ) from error
    except OSError as error:
        raise PolicyError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise PolicyError(f"{path} is not UTF-8 text; save it as UTF-8") from error


@lru_cache(maxsize=32)
def parse(text: str, path: Path, scope: Scope = "user", system: Layer | None = None) -> Layer:
    try:
        table = tomllib.loads(text)
        with naming_rules_of(system):
            policy = msgspec.convert(table, Policy)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise PolicyError(f"{path} is not valid TOML: {error}{_unseen_cause(text)}") from error
    except msgspec.ValidationError as error:
        from sentinel_core.policy.mistakes import describe

        raise PolicyError(f"{path}, {describe(error, text)}") from error
    return Layer(scope, path, policy, tuple(given_keys(table, policy)))


def _unseen_cause(text: str) -> str:
    """What an editor does not show."""
    if "\N{NO-BREAK SPACE}" in text:
        return "; it holds a no-break space"
    if "\r" in text.replace("\r\n", ""):
        return "; a line ends in a bare CR, so save it with LF or CRLF"
    return ""


@contextmanager
def naming_rules_of(system: Layer | None) -> Iterator[None]:
    token = SYSTEM_RULES.set(tuple(rule.id for rule in system.policy.rules.custom) if system else ())
    try:
        yield
    finally:
        SYSTEM_RULES.reset(token)
