import os

import pytest

from harnesses import registry
from installers import engine
from installers.sites import Machine
from tests.installers.fake_hosts import write_package


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    return write_package(tmp_path_factory.mktemp("package"))


@pytest.fixture(autouse=True)
def outside_hosts(package, monkeypatch):
    monkeypatch.syspath_prepend(package)


@pytest.fixture
def machine(locations):
    return Machine(locations, os.environ)


@pytest.fixture
def install(machine):
    def run(*names, **options):
        hosts = map(registry.load, names or ["acme"])
        targets = [(host, site) for host in hosts for site in machine.sites(host)]
        return engine.install(targets, machine, **options)

    return run


@pytest.fixture
def uninstall(machine):
    return lambda *names, **options: engine.uninstall(names or None, machine, **options)


@pytest.fixture
def settings(home):
    (home / ".acme").mkdir()
    return home / ".acme/settings.json"


@pytest.fixture
def config(home):
    (home / ".bolt").mkdir()
    return home / ".bolt/config.yaml"
