"""`pytest tests/real_hosts` downloads the pinned hosts, then runs them with no network. Linux only.

SENTINEL_HOSTS names the folder for the hosts. SENTINEL_PROGRAM names a `sentinel` to use in place of a
freshly built one. A test declares its host with `@pytest.mark.host("pi")`, or takes `bench` as an indirect
parameter: a pin's name, or `NAME+git` for Sentinel installed from a git URL and not from a wheel.
"""

import os
from pathlib import Path

import pytest

from tests.real_hosts import isolation, packaging, pins
from tests.real_hosts.bench import Bench


def pytest_configure(config):
    config.addinivalue_line("markers", "host(name): the pinned host that `bench` runs")


def _wanted(test):
    """The pin's name and Sentinel's source."""
    parameters = test.callspec.params if hasattr(test, "callspec") else {}
    name, _, source = (parameters.get("bench") or test.get_closest_marker("host").args[0]).partition("+")
    return name, source or "wheel"


@pytest.fixture(scope="session", autouse=True)
def programs(request, tmp_path_factory):
    """Fetches what the selected tests need, leaves the network, and gives `sentinel` for each source."""
    environment = dict(os.environ)  # Session fixtures run before `home` clears it.
    wanted = {_wanted(test) for test in request.session.items if "bench" in test.fixturenames}
    for pin in [pins.NODE, *(pins.PINS[name] for name, _ in wanted)]:
        pins.install(pin, environment)
    existing = environment.get("SENTINEL_PROGRAM")
    found = {
        source: Path(existing)
        if existing
        else packaging.install(source, tmp_path_factory.mktemp(source), environment)
        for source in {source for _, source in wanted}
    }
    isolation.leave_the_network()
    return found


@pytest.fixture(scope="session")
def system_tools(tmp_path_factory):
    folder = tmp_path_factory.mktemp("system")
    isolation.link_system_tools(folder)
    return folder


@pytest.fixture
def bench(request, programs, system_tools, locations, project):
    """Sentinel is not yet installed into the host. The `home` fixture stops the evaluator afterwards."""
    name, source = _wanted(request.node)
    return Bench(pins.PINS[name], programs[source], locations, project, system_tools)
