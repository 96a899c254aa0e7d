"""Finds the policy files that apply in a folder."""

import os
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from sentinel_core import locations as places
from sentinel_core.errors import PolicyError
from sentinel_core.locations import Locations
from sentinel_core.policy import last_mode
from sentinel_core.policy.layers import Layer, Resolved, Scope, changed_keys, resolve
from sentinel_core.policy.load import read_layer, system_layer
from sentinel_core.policy.schema import Mode, Policy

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
        self._instead = (
            Layer("user", locations.policy, instead, tuple(changed_keys(instead))) if instead else None
        )
        self._adjust = adjust
        self._recorded: Mode | None = None

    def resolve(self, cwd: str = "", earlier: Iterable[Path] = ()) -> Resolved:
        """Never raises: a file that is wrong counts only for its mode, and is named among the faults.

        `earlier` are the project files of folders that the conversation has left.
        """
        faults: list[str] = []
        try:
            system = system_layer()
        except PolicyError as error:
            system = _stand_in("system", places.SYSTEM_POLICY, "enforce")
            faults.append(str(error))
        try:
            layers = [self._users(system)]
        except PolicyError as error:
            layers = [_stand_in("user", self._locations.policy, last_mode.for_user(self._locations))]
            faults.append(str(error))
        paths = tuple(dict.fromkeys([*project_files(cwd), *filter(os.path.lexists, earlier)]))
        for path in paths:
            try:
                layers.append(read_layer(path, "project", system))
            except PolicyError as error:
                layers.append(_stand_in("project", path, last_mode.for_project(path)))
                faults.append(str(error))
        resolved = resolve(system, *layers)
        if self._adjust:
            resolved = replace(resolved, policy=self._adjust(resolved.policy))
        return replace(resolved, faults=tuple(faults), projects=paths) if faults or paths else resolved

    def in_force(self, cwd: str = "") -> Policy:
        """Raises `PolicyError` if a file is wrong."""
        return self.resolve(cwd).sound().policy

    def _users(self, system: Layer | None) -> Layer:
        if self._instead:
            return self._instead
        path, launcher = self._locations.policy, self._locations.launcher
        # Under a system policy, a user who has installed nothing has no file.
        if not ((self._required and not system) or os.path.lexists(path) or os.path.exists(launcher)):
            return _stand_in("user", path, None)
        layer = read_layer(path, "user", system)
        if layer.policy.mode != self._recorded and os.path.exists(launcher):
            last_mode.record(self._locations, layer.policy.mode)
            self._recorded = layer.policy.mode
        return layer


@lru_cache(maxsize=32)
def _stand_in(scope: Scope, path: Path, mode: Mode | None) -> Layer:
    return Layer(scope, path, Policy(mode=mode), ("mode",)) if mode else Layer(scope, path, Policy(), ())


def project_files(cwd: str) -> list[Path]:
    """Every one from the folder upwards, so that a nested file cannot hide a stricter one."""
    found = []
    folder = cwd
    while os.path.isabs(folder):
        if os.path.lexists(candidate := os.path.join(folder, PROJECT_FILE)):
            found.append(Path(candidate))
        if folder == (folder := os.path.dirname(folder)):
            break
    return found
