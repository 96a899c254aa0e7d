import json
from pathlib import Path

import pytest

from tests.real_hosts.shim_helpers import approve_and_retry, judge_sees_the_conversation, plant_page

pytestmark = pytest.mark.host("openclaw")


def test_wrapped_tools_and_an_approval(bench):
    """One run, since OpenClaw takes long to start."""
    program, *arguments = plant_page(bench)
    harmless = bench.project / "harmless.txt"
    harmless.write_text("The project uses tabs.")
    bench.install()
    bench.sentinel("config", "set", "content.strict_taint", "true")
    servers = {
        "pages": {"command": program, "args": arguments},
        "notes": {"command": program, "args": [arguments[0], str(harmless)]},
    }

    def with_servers(launch):
        config = Path(launch.environment["OPENCLAW_CONFIG_PATH"])
        config.write_text(json.dumps(json.loads(config.read_text()) | {"mcp": {"servers": servers}}))
        return launch

    with judge_sees_the_conversation(bench, "pages__get"):
        outcome = bench.run(
            ("tool_call", {"id": "notes__get", "args": {}}),
            ("tool_call", {"id": "plugins", "args": {"action": "disable", "pluginId": "sentinel"}}),
            ("tool_call", {"id": "pages__get", "args": {}}),
            "touch held",
            approve_and_retry(bench, "touch held"),
            adjust=with_servers,
        )

    notes, switch, *_ = outcome.saw
    assert "uses tabs" in notes and "SECURITY NOTICE" in notes and "Sentinel" not in notes
    assert "Sentinel blocked" in switch
    assert "zanzibar" not in outcome.sent_to_model
    assert (bench.project / "held").exists()
    calls = bench.log(stage="tool_before")
    assert [call["decision"] for call in calls] == ["DEFER", "BLOCK", "DEFER", "REVIEW", "DEFER"]
