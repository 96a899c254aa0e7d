"""The base of every table in the policy file."""

from msgspec import Struct


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    """Annotate each key with `msgspec.Meta`: its limits, and the description that the file shows."""
