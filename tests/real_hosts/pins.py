"""The hosts that the tests install and run. Their versions must be among the plugins' tested ones."""

import json
import os
import platform
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

HOSTS = Path(os.environ.get("SENTINEL_HOSTS") or Path(tempfile.gettempdir(), "hosts")).resolve()
ARCH = "arm64" if platform.machine() == "aarch64" else "x64"


@dataclass(frozen=True)
class Pin:
    host: str
    package: str
    version: str
    # A pattern, below the pin's folder.
    program: str
    folder_name: str = ""
    needs_install_scripts: bool = False

    @property
    def folder(self):
        return HOSTS / (self.folder_name or self.host)

    @property
    def executable(self):
        return next(self.folder.glob(self.program), None)


NODE = Pin("node", "node", "24.24.0", "node_modules/node/bin/node", needs_install_scripts=True)
PINS = {
    "claude": Pin(
        "claude", "@anthropic-ai/claude-code", "2.1.358", "node_modules/@anthropic-ai/*-code-*/claude"
    ),
    "codex": Pin("codex", "@openai/codex", "0.177.4", "node_modules/@openai/codex-*/vendor/*/bin/codex"),
    "gemini": Pin("gemini", "@google/gemini-cli", "0.72.0", "node_modules/.bin/gemini"),
    "copilot": Pin(
        "copilot", "@github/copilot", "1.0.102", f"node_modules/@github/copilot-linux-{ARCH}/copilot"
    ),
    "pi": Pin("pi", "@earendil-works/pi-coding-agent", "1.11.0", "node_modules/.bin/pi"),
    "opencode1": Pin("opencode", "opencode-ai", "1.19.5", f"node_modules/opencode-linux-{ARCH}/bin/opencode"),
    "opencode2": Pin(
        "opencode",
        "@opencode/cli",
        "2.2.5",
        f"node_modules/@opencode/cli-linux-{ARCH}/bin/opencode",
        "opencode/v2",
    ),
    "openclaw": Pin(
        "openclaw", "openclaw", "2026.9.6", "node_modules/.bin/openclaw", needs_install_scripts=True
    ),
    "hermes": Pin("hermes", "hermes-agent[mcp]", "0.19.0", "venv/bin/hermes"),
}


def install(pin, environment):
    """Does nothing if the pinned version is there."""
    if pin.host == "hermes":
        _install_from_pypi(pin, environment)
    else:
        _install_from_npm(pin, environment)
    assert pin.executable, f"{pin.package} has no executable for this platform"


def _install_from_npm(pin, environment):
    manifest = pin.folder / "node_modules" / pin.package / "package.json"
    if pin.executable and json.loads(manifest.read_text())["version"] == pin.version:
        return
    pin.folder.mkdir(parents=True, exist_ok=True)
    flags = [
        "--no-audit",
        "--no-fund",
        "--save-exact",
        *([] if pin.needs_install_scripts else ["--ignore-scripts"]),
    ]
    path = os.pathsep.join([str((NODE.folder / NODE.program).parent), environment["PATH"]])
    with tempfile.TemporaryDirectory() as scratch:  # Keeps OpenClaw's install script off the real home.
        subprocess.run(
            ["npm", "install", "--prefix", pin.folder, *flags, f"{pin.package}@{pin.version}"],
            env=environment | {"PATH": path, "OPENCLAW_HOME": scratch},
            check=True,
        )


def _install_from_pypi(pin, environment):
    venv = pin.folder / "venv"
    if any(venv.glob(f"lib/*/site-packages/hermes_agent-{pin.version}.dist-info")):
        return
    for arguments in (
        ["venv", "--allow-existing", "--python", ">=3.11,<3.14", venv],
        ["pip", "install", "--python", venv / "bin/python", f"{pin.package}=={pin.version}"],
    ):
        subprocess.run(["uv", "-q", *arguments], env=environment, check=True)
