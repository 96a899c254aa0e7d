"""Checks the declared dependencies with uv's resolver. Usage: python -m ci.check_dependencies wheels|lowest

wheels  On each platform, all that an installer would pick has a wheel, so that nobody needs a compiler.
lowest  The lowest declared versions install from wheels, and pass tests that use each of them.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parent.parent
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
PLATFORMS = (
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
)
# google-re2 has no wheel for Python 3.15 on an earlier macOS.
OLDEST_MACOS = {**dict.fromkeys(PYTHONS, "13.0"), "3.15": "15.0"}
QUICK_TESTS = (
    "tests/installers/cli/commands/test_basic_commands.py",
    "tests/installers/editors",
    "tests/sentinel_core/content/test_paths.py",
    "tests/sentinel_core/delivery/test_proxy.py",
    "tests/sentinel_core/policy/test_policy_file.py",
    "tests/sentinel_core/secrets/test_holdings.py",
    "tests/sentinel_core/unsaved/test_losses.py",
)


def wheel_fault(platform: str, python: str) -> str:
    """Resolves twice: told at once to take only wheels, uv would quietly go back to a release with some."""
    command = ["uv", "pip", "compile", "--quiet", "--python", sys.executable]
    command += ["--python-platform", platform, "--python-version", python]
    environment = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS[python]}
    picked = ""
    for source in (["pyproject.toml"], ["-", "--only-binary", ":all:"]):
        done = subprocess.run(
            [*command, *source], input=picked, cwd=ROOT, env=environment, capture_output=True, text=True
        )
        if done.returncode:
            return f"Python {python} on {platform}: {done.stderr.strip()}"
        picked = done.stdout
    return ""


def check_wheels() -> int:
    targets = [(platform, python) for platform in PLATFORMS for python in PYTHONS]
    with ThreadPoolExecutor(4) as pool:
        faults = list(filter(None, pool.map(lambda target: wheel_fault(*target), targets)))
    print(*faults, f"{len(targets) - len(faults)} of {len(targets)} targets need no compiler.", sep="\n")
    return 1 if faults else 0


def check_lowest(tests: list[str]) -> int:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, folder], check=True)
        python = str(Path(folder, "Scripts" if os.name == "nt" else "bin", "python"))
        install = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", python]
        lowest = ["--resolution", "lowest-direct", "--only-binary", ":all:", "-r", "pyproject.toml"]
        subprocess.run([*install, *lowest], cwd=ROOT, check=True)
        subprocess.run([*install, "--no-deps", "-e", "."], cwd=ROOT, check=True)
        # Pinned, or the tests' own tools could raise a version.
        installed = subprocess.check_output(["uv", "pip", "freeze", "--python", python, "--exclude-editable"])
        tools = ["--constraint", "-", "pytest", "hypothesis", "trustme", "opentelemetry-proto"]
        subprocess.run([*install, *tools], input=installed, cwd=ROOT, check=True)
        return subprocess.run([python, "-m", "pytest", "-q", *tests], cwd=ROOT).returncode


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["wheels"]:
            sys.exit(check_wheels())
        case ["lowest", *named]:
            sys.exit(check_lowest(named or list(QUICK_TESTS)))
    sys.exit(__doc__)
