import pytest

from tests.harnesses.runtime.payloads import decision, payload


@pytest.fixture
def enforcing(cli, set_policy):
    assert cli("install", "claude").returncode == 0
    set_policy(mode="enforce")


@pytest.fixture
def call(hook):
    return lambda command, **more: decision(hook("claude", "PreToolUse", payload(command, **more)))
