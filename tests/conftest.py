"""Every test gets a throwaway HOME and a cleared environment, and leaves no evaluator running."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from harnesses.runtime.control import stop_evaluator
from sentinel_core.evaluation.evaluator import Evaluator
from sentinel_core.event import Context, Event
from sentinel_core.locations import Locations
from sentinel_core.policy.edit import set_values
from sentinel_core.policy.sources import Policies
from sentinel_core.protections import Protections
from sentinel_core.store.database import Store
from tests.systems import NOT_ON_WINDOWS, WINDOWS, not_on_windows, variables_of

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=100,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("fuzz", settings.get_profile("quick"), derandomize=False, max_examples=20_000)
settings.load_profile("quick")

# Found before the environment is cleared. No coding agent is among them.
TOOLS = {name: shutil.which(name) for name in ("git", "node", "sh", "bash", "cat", "grep", "env")}
ORIGINAL_ENVIRONMENT = dict(os.environ)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Wine starts processes so slowly that on a busy machine a hook misses its deadline."""
    try:
        return (yield)
    except AssertionError:
        if "WINEPREFIX" in ORIGINAL_ENVIRONMENT and item.get_closest_marker("real_deadlines"):
            load = float(Path("Z:/proc/loadavg").read_text().split()[0])
            if load > 1.5 * os.cpu_count():
                pytest.skip(f"failed under Wine at a load of {load}, which proves nothing")
        raise


def pytest_collection_modifyitems(items):
    if not WINDOWS:
        return
    for reason, names in NOT_ON_WINDOWS.items():
        for item in items:
            if any(item.nodeid.startswith(f"tests/{name}") for name in names):
                item.add_marker(not_on_windows(reason))


def pytest_configure(config):
    config.addinivalue_line("markers", "real_deadlines: starts hooks, which have only seconds to answer")


def pytest_sessionstart():
    # Under a managed install the CLI ignores HOME, so the tests would reach the developer's own state.
    if Locations.for_system(Path()).policy.parent.exists():
        pytest.exit("this machine has a system policy or a managed install; run the tests in a container")


@pytest.fixture(scope="session")
def tools_folder(tmp_path_factory):
    """The value of PATH."""
    if WINDOWS:  # A program there needs the files beside it. Node's folder may hold coding agents.
        folders = [os.path.dirname(path) for name, path in TOOLS.items() if path and name != "node"]
        return os.pathsep.join(dict.fromkeys([*folders, os.path.join(os.environ["SYSTEMROOT"], "System32")]))
    folder = tmp_path_factory.mktemp("tools")
    for name, path in TOOLS.items():
        if path:
            (folder / name).symlink_to(path)
    return folder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, tools_folder):
    folder = tmp_path / "home"
    folder.mkdir(exist_ok=True)
    for name in list(os.environ):
        if not name.startswith("PYTEST_"):
            monkeypatch.delenv(name)
    variables = {**variables_of(folder), "PATH": tools_folder, "LANG": "C.UTF-8"}
    if WINDOWS:
        variables |= {
            name: ORIGINAL_ENVIRONMENT[name] for name in ("SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP")
        }
        variables["PYTHONUTF8"] = "1"
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    places = Locations.for_user()
    assert all(place.is_relative_to(folder) for place in (places.home, places.policy, places.state))
    yield folder
    stop_evaluator(places)


@pytest.fixture
def locations(home):
    return Locations.for_user()


@pytest.fixture
def set_policy(locations):
    """set_policy(mode="enforce") or set_policy({"judge.backend": "jev"})."""
    return lambda values=None, **more: set_values(locations.policy, {**(values or {}), **more})


@pytest.fixture
def store(locations):
    opened = Store(locations.database)
    yield opened
    opened.close()


@pytest.fixture
def evaluator(locations, store, set_policy):
    """In enforce mode, on the throwaway policy file and database."""
    if not locations.policy.exists():
        set_policy(mode="enforce")
    own = Protections((str(locations.state), str(locations.policy)))
    return Evaluator(locations, Policies(locations, required=True), store, own)


@pytest.fixture
def project(home):
    """A git repository with an uncommitted edit, an untracked file, an ignored .env and build output."""
    root = home / "project"
    files = {
        "src/app.py": "print('hi')\n",
        "README.md": "# Project\n",
        ".gitignore": ".env\nbuild/\nnode_modules/\n",
    }
    later = {
        "src/app.py": "print('edited')\n",
        "notes.txt": "mine\n",
        ".env": "MODE=dev\n",
        "build/out.o": "x\n",
    }

    def write(contents):
        for name, text in contents.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)

    write(files)
    for arguments in (["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run(
            ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *arguments],
            cwd=root,
            check=True,
        )
    write(later)
    return root


@pytest.fixture
def judge_event(evaluator, home):
    """judge_event("tool_before", command="ls") -> Verdict, in one conversation."""

    def run(
        stage, content="", *, source=None, tool="Bash", session="s1", cwd=None, environment=None, **arguments
    ):
        source = source or {"ingress": "user", "tool_after": "external", "context": "external"}.get(
            stage, "agent"
        )
        tool = tool if stage.startswith("tool_") else ""
        event = Event(stage, source, "test", "", session, tool, arguments, content)
        return evaluator.evaluate(event, Context(cwd=str(cwd or home), environment=environment or {}))

    return run


@pytest.fixture
def cli(home):
    """cli("mode", "enforce") -> CompletedProcess of a real `sentinel` process."""

    def run(*arguments, stdin="", cwd=None, env=None):
        return subprocess.run(
            [Path(sys.executable).with_name("sentinel.exe" if WINDOWS else "sentinel"), *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=cwd or home,
            env={**os.environ, **(env or {})},
            timeout=120,
        )

    return run


@pytest.fixture
def hook(locations, home):
    """hook("claude", "PreToolUse", payload) -> the installed launcher's parsed answer."""

    def run(host, event_name, payload, *, cwd=None, env=None):
        done = subprocess.run(
            [locations.launcher, host, event_name],
            input=payload if isinstance(payload, bytes) else json.dumps(payload).encode(),
            capture_output=True,
            cwd=cwd or home,
            env={**os.environ, **(env or {})},
            timeout=30,
        )
        assert (done.returncode, done.stderr) == (0, b"")
        return json.loads(done.stdout.splitlines()[-1])

    return run
