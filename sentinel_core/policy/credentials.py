"""The private files that go with the policy's addresses, since the policy itself is open to an agent."""

import os
from pathlib import Path
from urllib.parse import quote

from sentinel_core import locations as places
from sentinel_core.errors import CredentialError
from sentinel_core.locations import Locations
from sentinel_core.policy.load import system_layer
from sentinel_core.policy.network import NetworkSettings
from sentinel_core.policy.schema import Policy
from sentinel_core.support.files import read_start

PROXY_FILE = "proxy.key"
HEADERS_FILE = "telemetry.key"
_MOST_BYTES = 16 * 1024


def files(policy: Policy, locations: Locations) -> tuple[str, ...]:
    """What an agent may not read. It may change nothing in these folders anyway."""
    in_use = {PROXY_FILE: policy.network.proxy, HEADERS_FILE: policy.telemetry.endpoint}
    folders = (locations.state, places.SYSTEM_POLICY.parent)
    return tuple(str(folder / name) for name, address in in_use.items() if address for folder in folders)


def proxy_for(url: str, settings: NetworkSettings, locations: Locations) -> str:
    """Its URL, with any password, so never print it. Empty for a direct connection."""
    if not settings.is_proxied(url):
        return ""
    path, text = _read(PROXY_FILE, "network.proxy", locations)
    if not text:
        return settings.proxy
    user, colon, password = text.partition(":")
    if not colon or not text.isprintable():
        raise CredentialError(f"{path} must hold one line, USER:PASSWORD")
    return settings.proxy.replace("://", f"://{quote(user, safe='')}:{quote(password, safe='')}@", 1)


def telemetry_headers(locations: Locations) -> dict[str, str]:
    path, text = _read(HEADERS_FILE, "telemetry.endpoint", locations)
    headers = {}
    for line in map(str.strip, text.splitlines()):
        if line and not line.startswith("#"):
            name, _, value = (part.strip() for part in line.partition(":"))
            is_name = name.replace("-", "").replace("_", "").isalnum()
            if not (is_name and value and line.isascii() and value.isprintable()):
                raise CredentialError(f"{path} must hold one header on each line, as NAME: VALUE in ASCII")
            headers[name] = value
    return headers


def _read(name: str, address_key: str, locations: Locations) -> tuple[Path, str]:
    """The administrator's file goes only to the administrator's address. Without it, the user's counts."""
    system, shared = system_layer(), places.SYSTEM_POLICY.with_name(name)
    if system and address_key in system.given and os.path.lexists(shared):
        path, open_bits, cure = shared, 0o022, "chmod go-w"  # Every user's Sentinel has to read it.
    else:
        path, open_bits, cure = locations.state / name, 0o077, "chmod 600"
    try:
        if os.name != "nt" and path.stat().st_mode & open_bits:
            raise CredentialError(f"{path} is open to other users; run `{cure}` on it")
        data = read_start(path, _MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise CredentialError(f"{path} is larger than {_MOST_BYTES // 1024} KiB; shorten it")
        return path, data.decode("utf-8-sig").strip()
    except FileNotFoundError:
        return path, ""
    except OSError as error:
        raise CredentialError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError:
        raise CredentialError(f"{path} is not UTF-8 text; save it as UTF-8") from None
