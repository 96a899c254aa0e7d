"""Where Sentinel keeps its files."""

import json
import os
from pathlib import Path

from msgspec import Struct


class Locations(Struct, frozen=True):
    home: Path
    policy: Path
    state: Path

    @classmethod
    def for_user(cls) -> "Locations":
        """The defaults, read from the environment. Hooks never call this: their launcher fixes them."""
        import platformdirs

        config = platformdirs.user_config_path("sentinel", appauthor=False)
        return cls(
            Path.home(), config / "policy.toml", platformdirs.user_state_path("sentinel", appauthor=False)
        )

    @classmethod
    def installed(cls) -> "Locations":
        """The defaults, but with the policy file that the hooks were installed with, if they were."""
        usual = cls.for_user()
        try:
            return cls(usual.home, Path(json.loads(usual.manifest.read_bytes())["policy"]), usual.state)
        except (OSError, ValueError, LookupError, TypeError):
            return usual

    @property
    def database(self) -> Path:
        return self.state / "events.sqlite3"

    @property
    def manifest(self) -> Path:
        return self.state / "manifest.json"

    @property
    def judge_key(self) -> Path:
        return self.state / "jev.key"

    @property
    def launcher(self) -> Path:
        return self.state / ("sentinel-hook.cmd" if os.name == "nt" else "sentinel-hook")

    @property
    def socket(self) -> Path:
        return self.state / "evaluator.sock"

    def make_state(self) -> None:
        self.state.mkdir(mode=0o700, parents=True, exist_ok=True)
