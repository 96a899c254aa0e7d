"""Finds the policy files that apply in a folder."""

import os
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from sentinel_core.errors import PolicyError
from sentinel_core.locations import Locations
from sentinel_core.policy.layers import Layer, Resolved, resolve
from sentinel_core.policy.load import read_layer
from sentinel_core.policy.schema import Policy

PROJECT_FILE = ".sentinel.toml"


class Policies:
    """Reads the files on every call, so that an edit applies at once. Parsing and merging are cached.

    Args:
        required: A missing user's file is a fault even where no hooks are installed.
        instead: Stands in for the user's file.
        adjust: Has the last word, as when the SDK is told to enforce.
    """

    def __init__(
        self,
        locations: Locations,
        *,
        required: bool = False,
        instead: Policy | None = None,
        adjust: Callable[[Policy], Policy] | None = None,
    ) -> None:
        self._locations = locations
        self._required = required
        self._instead = Layer("user", locations.policy, instead, ()) if instead else None
        self._adjust = adjust
        self._default = Layer("user", locations.policy, Policy(), ())
        self._for_broken = Layer("user", locations.policy, Policy(mode="enforce"), ())

    def resolve(self, cwd: str = "") -> Resolved:
        """Never raises: a file that is wrong is left out, and named among the faults."""
        faults = []
        try:
            layers = [self._users()]
        except PolicyError as error:
            layers = [self._for_broken]
            faults.append(str(error))
        for path in project_files(cwd):
            try:
                layers.append(read_layer(path, "project"))
            except PolicyError as error:
                faults.append(str(error))
        resolved = resolve(*layers)
        if self._adjust:
            resolved = replace(resolved, policy=self._adjust(resolved.policy))
        return replace(resolved, faults=tuple(faults)) if faults else resolved

    def in_force(self, cwd: str = "") -> Policy:
        """Raises `PolicyError` if a file is wrong."""
        return self.resolve(cwd).sound().policy

    def _users(self) -> Layer:
        if self._instead:
            return self._instead
        if self._required or self._locations.policy.exists() or self._locations.launcher.exists():
            return read_layer(self._locations.policy, "user")
        return self._default


def project_files(cwd: str) -> list[Path]:
    """Every one from the folder upwards, so that a nested file cannot hide a stricter one."""
    found = []
    folder = cwd
    while os.path.isabs(folder):
        if os.path.isfile(candidate := os.path.join(folder, PROJECT_FILE)):
            found.append(Path(candidate))
        if folder == (folder := os.path.dirname(folder)):
            break
    return found
