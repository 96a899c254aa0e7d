import pytest

from ci.command_setting import Setting


@pytest.fixture(scope="session")
def shared_setting(tmp_path_factory):
    return Setting(tmp_path_factory.mktemp("setting"))


@pytest.fixture
def setting(tmp_path):
    """A workspace of this test's own, which it may change."""
    return Setting(tmp_path / "setting")


@pytest.fixture
def judge(shared_setting):
    """judge("rm -rf src") or judge(operation) -> the ids of the rules that match."""
    return lambda action: {match.rule for match in shared_setting.judge(action)}


@pytest.fixture
def analyse_in_setting(shared_setting):
    return shared_setting.analyse
