import pytest

from tests.sentinel_core.unsaved.agent import Agent


@pytest.fixture(params=["one-shot", "resident"])
def agent(request, tmp_path):
    with Agent(tmp_path / "world", resident=request.param == "resident") as made:
        yield made


@pytest.fixture
def one_shot(tmp_path):
    with Agent(tmp_path / "world", resident=False) as made:
        yield made
