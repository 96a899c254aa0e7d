import pytest

from sentinel_core.event import Context, Event
from tests.fake_jev import FakeJev


@pytest.fixture
def jev(set_policy):
    """The stand-in server, with the judge turned on and pointed at it."""
    with FakeJev() as server:
        set_policy(server.settings, mode="enforce")
        yield server


@pytest.fixture
def ask(jev, evaluator, project):
    """ask("make deploy") judges a call; ask(stage=..., content=...) anything else."""

    def run(
        command="", *, stage="tool_before", content="", history=(), tool="Bash", arguments=None, **context
    ):
        source = {"ingress": "user", "tool_after": "external", "context": "external"}.get(stage, "agent")
        arguments = arguments or ({"command": command} if command else {})
        event = Event(stage, source, "test", "", "s1", tool if arguments else "", arguments, content)
        return evaluator.evaluate(event, Context(cwd=str(project), history=lambda: history, **context))

    return run
