"""What tests need to know of the system that they run on."""

import sys
import tomllib
from pathlib import Path

import pytest

WINDOWS = sys.platform == "win32"
NOT_ON_WINDOWS = tomllib.loads(Path(__file__).with_name("not_on_windows.toml").read_text(encoding="utf-8"))


def not_on_windows(reason):
    return pytest.mark.skipif(WINDOWS, reason=f"not on Windows: {reason}")


def variables_of(home):
    """Those that make a folder the home. Left alone, platformdirs asks Windows for the real one."""
    variables = {"HOME": home}
    if WINDOWS:
        roaming, local = home / "AppData/Roaming", home / "AppData/Local"
        variables |= {"USERPROFILE": home, "APPDATA": roaming, "LOCALAPPDATA": local}
        variables |= {"WIN_PD_OVERRIDE_APPDATA": roaming, "WIN_PD_OVERRIDE_LOCAL_APPDATA": local}
    return {name: str(value) for name, value in variables.items()}
