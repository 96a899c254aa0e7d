"""Where Sentinel keeps its files."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

# Fixed, since no variable may move it.
_SYSTEM_FOLDERS = {"darwin": "/Library/Application Support/Sentinel", "win32": "C:/ProgramData/Sentinel"}
SYSTEM_POLICY = Path(_SYSTEM_FOLDERS.get(sys.platform, "/etc/sentinel"), "policy.toml")


class InstalledSite(Struct, frozen=True):
    host: str
    root: str


class Installation(Struct):
    """The part of the install manifest that is needed outside the installer."""

    version: int = 1
    # The policy file that the launcher names, while there is a launcher.
    policy: str | None = None
    sites: Sequence[InstalledSite] = []


_Manifest = TypeVar("_Manifest", bound=Struct)


def decode_manifest(data: bytes, view: type[_Manifest]) -> _Manifest:
    """A damaged manifest counts as a lost one: Sentinel's entries are still known by their marker."""
    try:
        return msgspec.json.decode(data, type=view)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return view()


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
    def in_home(cls, home: Path) -> "Locations":
        """The defaults on Linux and macOS where no variable moves them."""
        if sys.platform == "darwin":
            folder = home / "Library/Application Support/sentinel"
            return cls(home, folder / "policy.toml", folder)
        return cls(home, home / ".config/sentinel/policy.toml", home / ".local/state/sentinel")

    @classmethod
    def for_account(cls) -> "Locations":
        """Where managed hooks keep this user's files."""
        import pwd

        try:
            home = pwd.getpwuid(os.geteuid()).pw_dir
        except KeyError:  # A container can run under a bare number.
            home = ""
        return cls.in_home(Path(home) if os.access(home, os.W_OK) else Path.home())

    @classmethod
    def for_system(cls, home: Path) -> "Locations":
        """The managed install's own files. No user's state is there."""
        return cls(home, SYSTEM_POLICY, SYSTEM_POLICY.with_name("managed"))

    @classmethod
    def installed(cls) -> "Locations":
        """The defaults, but with the policy file that the hooks were installed with, if they were.

        Under a managed install they are the places of its hooks, which read no variable.
        """
        usual = cls.for_user()
        if cls.for_system(usual.home).installation().policy:
            return cls.for_account()
        named = usual.installation().policy
        return cls(usual.home, Path(named), usual.state) if named else usual

    def installation(self) -> Installation:
        """Empty if the manifest is missing or damaged, which is the installer's to report."""
        try:
            return decode_manifest(self.manifest.read_bytes(), Installation)
        except OSError:
            return Installation()

    def sites(self) -> list[tuple[str, Path]]:
        """Each installed host's name and config folder."""
        return [(site.host, Path(site.root)) for site in self.installation().sites]

    @property
    def database(self) -> Path:
        return self.state / "events.sqlite3"

    @property
    def mode_record(self) -> Path:
        """Its first line is the last valid mode. It is outside the state folder, so that it outlives it."""
        return self._outside_state / f".{self.policy.name}.mode"

    @property
    def copies(self) -> Path:
        """Undo's folder."""
        return self.state / "undo"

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
    def standby(self) -> Path:
        """Answers for a lost launcher. While it exists, hooks know that Sentinel is installed here."""
        return self._outside_state / f"sentinel-standby{self.launcher.suffix}"

    @property
    def _outside_state(self) -> Path:
        """The policy's folder, unless that is the state folder, as it is on macOS and Windows."""
        folder = self.policy.parent
        return folder.with_name(f"{folder.name}-standby") if folder == self.state else folder

    def make_state(self) -> None:
        self.state.mkdir(mode=0o700, parents=True, exist_ok=True)
