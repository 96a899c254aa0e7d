"""The conditions for any traffic, beyond `judge.backend`: consent, a key, and the way out."""

import os
import re
from collections.abc import Mapping

from sentinel_core.checks.judge.faults import JudgeFault
from sentinel_core.errors import CredentialError, PolicyError
from sentinel_core.locations import Locations
from sentinel_core.policy import credentials
from sentinel_core.policy.judge import JudgeSettings
from sentinel_core.policy.schema import Policy

KEY_VARIABLE = "TYPESAFE_API_KEY"
CONSENT_VARIABLE = "JEV_SENTINEL_ALLOW_REMOTE"


def key_for_traffic(settings: JudgeSettings, locations: Locations, environment: Mapping[str, str]) -> str:
    """Raises `JudgeFault` unless text may be sent. Only a server on loopback can do without a key."""
    if not (settings.allow_remote or environment.get(CONSENT_VARIABLE) == "1"):
        raise JudgeFault("jev_no_consent")
    key = stored_key(locations) or environment.get(KEY_VARIABLE, "").strip()
    if not key and not settings.on_loopback:
        raise JudgeFault("jev_no_key")
    if key and not is_well_formed(key):
        raise JudgeFault("jev_key_unusable")
    return key


def proxy(policy: Policy, locations: Locations) -> str:
    try:
        return credentials.proxy_for(policy.judge.base_url, policy.network, locations)
    except (CredentialError, PolicyError):
        raise JudgeFault("jev_proxy_key_unusable") from None


def stored_key(locations: Locations) -> str:
    try:
        if os.name != "nt" and locations.judge_key.stat().st_mode & 0o077:
            raise JudgeFault("jev_key_unusable")
        return locations.judge_key.read_text("utf-8-sig").strip()
    except FileNotFoundError:
        return ""
    except (OSError, UnicodeDecodeError):
        raise JudgeFault("jev_key_unusable") from None


def is_well_formed(key: str) -> bool:
    return bool(re.fullmatch(r"[!-~]{1,4096}", key))
