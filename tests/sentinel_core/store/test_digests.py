"""What a conversation remembers is kept in memory, and must never differ from the file."""

import time

import pytest

from sentinel_core.policy.schema import Retention
from sentinel_core.store import retention
from sentinel_core.store.conversation import Conversation
from sentinel_core.store.database import Store


@pytest.fixture
def two_processes(tmp_path):
    stores = Store(tmp_path / "events"), Store(tmp_path / "events")
    yield stores
    for store in stores:
        store.close()


def save(store, values, label=""):
    conversation = Conversation(store, "ref")
    conversation.remember("kind", values, label)
    with store.transaction() as connection:
        conversation.save(connection)


def recalled(store, values):
    return Conversation(store, "ref").recall("kind", values)


@pytest.mark.parametrize("count", [3, 2500])
def test_each_process_sees_what_either_has_saved_under_its_first_label(two_processes, count):
    values = list(map(str, range(count)))
    one, other = two_processes
    assert not Conversation(one, "ref").remembers_any("kind")
    save(other, values[:-1], "first")
    assert recalled(one, values) == dict.fromkeys(values[:-1], "first")
    save(one, values, "second")
    for store in two_processes:
        assert recalled(store, values) == dict.fromkeys(values[:-1], "first") | {values[-1]: "second"}
        assert len(Conversation(store, "ref").digests("kind")) == count


def test_what_was_rolled_back_is_not_remembered(two_processes):
    store = two_processes[0]
    assert not recalled(store, ["a"])
    with pytest.raises(KeyError), store.transaction():
        save(store, ["a"])
        raise KeyError
    assert not recalled(store, ["a"])


def test_what_has_expired_is_not_remembered(two_processes):
    store = two_processes[0]
    save(store, ["a"])
    assert recalled(store, ["a"])
    retention.prune(store, Retention(), now=time.time() + 10 * 24 * 3600)
    assert not recalled(store, ["a"])
