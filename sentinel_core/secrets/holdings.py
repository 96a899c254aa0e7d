"""What secrets a file on disk holds. The answer is kept in memory for as long as the file is unchanged."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from sentinel_core.secrets import naming, nearby
from sentinel_core.secrets.secret_files import is_dotenv, is_secret_file, may_hold_secrets
from sentinel_core.support.files import Stamp, read_start, stamp_of
from sentinel_core.support.paths import to_disk

if TYPE_CHECKING:
    from sentinel_core.secrets.settings import Setting
    from sentinel_core.secrets.values import Secret

MAX_BYTES = 256 * 1024
MAX_SECRETS = 1000
_MOST_SETTINGS = 3000
_CERTIFICATE = re.compile(r"^-----BEGIN (?![A-Z\d ]*PRIVATE).*\n[\w\s+/=]*+-----END .*", re.MULTILINE)


class Holding(NamedTuple):
    secrets: tuple["Secret", ...] = ()
    # Every line was understood, so what is not among the secrets is a plain setting or a comment.
    is_complete: bool = False
    settings: tuple["Setting", ...] = ()


def holding_of(path: str) -> Holding:
    stamp = stamp_of(to_disk(path))
    return _read(path, stamp) if stamp else Holding()


def holds_secrets(path: str) -> bool:
    """Whether it is a secret file: by its name, or by what it holds, as `terraform.tfvars` may be."""
    return is_secret_file(path) or (may_hold_secrets(path) and bool(holding_of(path).secrets))


@lru_cache(maxsize=256)
def _read(path: str, stamp: Stamp) -> Holding:
    try:
        data = b"" if path.startswith(("/proc/", "/dev/")) else read_start(to_disk(path), MAX_BYTES)
    except OSError:
        return Holding()
    holding = holding_in(path, data)
    return holding if len(data) == stamp[1] else holding._replace(is_complete=False)


def holding_in(path: str, data: bytes) -> Holding:
    """For a file with this name and these bytes."""
    from sentinel_core.secrets.settings import decoded, settings_in
    from sentinel_core.secrets.values import secrets_of

    text = decoded(data)
    if "\0" in text:
        return Holding()
    lines = _CERTIFICATE.sub("", text).replace("\r\n", "\n").split("\n")
    readable = [line for line in lines if len(line) <= naming.MAX_LENGTH]
    settings = settings_in("\n".join(readable), dotenv=is_dotenv(path))
    secrets = list(
        dict.fromkeys(secret for setting in settings[:_MOST_SETTINGS] for secret in secrets_of(setting))
    )
    if not is_secret_file(path) and not any(_is_telling(each, settings) for each in secrets):
        secrets = []
    is_whole = len(readable) == len(lines) and len(settings) <= _MOST_SETTINGS and len(secrets) <= MAX_SECRETS
    is_understood = all(setting.name or setting.is_comment for setting in settings)
    # `cat` shows UTF-16 with a zero between the letters.
    is_complete = is_whole and is_understood and b"\0" not in data and _can_be_masked(secrets, text)
    return Holding(tuple(secrets[:MAX_SECRETS]), is_complete, tuple(settings))


def _can_be_masked(secrets: list["Secret"], text: str) -> bool:
    """In the file's own text. Hosts garble bytes that are not UTF-8 in their own ways."""
    short = (secret for secret in secrets if not secret.is_distinctive and secret.value in text)
    is_legible = not any("\ufffd" in secret.value for secret in secrets)
    return is_legible and all(any(nearby.short_ones(text, [secret])) for secret in short)


def _is_telling(secret: "Secret", settings: list["Setting"]) -> bool:
    """An identifier may look random too, and does not make a secret file."""
    if naming.names_secret(secret.name):
        return secret.is_distinctive and not secret.value.replace(" ", "").isalpha()
    # The password in an address or a connection string.
    return secret.is_distinctive and all(setting.value != secret.value for setting in settings)
