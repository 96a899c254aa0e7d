import pytest

from sentinel_core import locations as places
from sentinel_core.delivery.telemetry import exporter, reporting
from sentinel_core.policy.sources import Policies
from tests.sentinel_core.delivery.servers import Collector, serving


@pytest.fixture
def collector(set_policy):
    """The stand-in, with telemetry pointed at it."""
    with serving(Collector) as server:
        set_policy({"telemetry.endpoint": server.url}, mode="enforce")
        yield server


@pytest.fixture
def started(monkeypatch):
    """No sender really starts. This lists the channels for which one would have."""
    channels = []
    monkeypatch.setattr(reporting, "_spawn", lambda database, channel, locations: channels.append(channel))
    return channels


@pytest.fixture
def flush(store, locations, started):
    return lambda seconds=20: exporter.flush(store, Policies(locations).resolve(), locations, seconds)


@pytest.fixture
def system(tmp_path, monkeypatch):
    """The system's policy file, not yet written."""
    (tmp_path / "etc").mkdir()
    monkeypatch.setattr(places, "SYSTEM_POLICY", tmp_path / "etc/policy.toml")
    return places.SYSTEM_POLICY


@pytest.fixture
def put_key(locations):
    def put(name, text, folder=locations.state, mode=0o600):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
        (folder / name).chmod(mode)

    return put
