import subprocess

import pytest

from tests.real_hosts import notes_server
from tests.real_hosts.bench import INJECTION

pytestmark = pytest.mark.host("gemini")


def test_the_hosts_own_words_pass_and_failed_results_are_withheld(bench):
    bench.write(bench.site.root / "settings.json", {"mcpServers": {"notes": notes_server.COMMAND}})
    bench.install()
    bench.sentinel("config", "set", "content.strict_taint", "true")
    page = bench.write("page.txt", INJECTION.replace(" ", "\n"))
    bench.write("long.txt", "a line\n" * 5000)
    outcome = bench.run(
        ("read_file", {"file_path": "long.txt"}),
        ("read_file", {"file_path": "missing.txt"}),
        ("mcp_notes_read_note", {"name": page, "fail": True}),
        ("read_file", {"file_path": page}),
        ("write_file", {"file_path": "after.txt", "content": "late"}),
    )
    assert ["Sentinel" in result for result in outcome.saw] == [False, False, True, True, True]
    assert "zanzibar" not in outcome.sent_to_model and not (bench.project / "after.txt").exists()


def test_a_file_mentioned_in_the_prompt_is_screened(bench):
    bench.install()
    bench.write("page.txt", INJECTION)
    assert "zanzibar" not in bench.run(prompt="Summarise @page.txt please.").sent_to_model
    assert bench.log(stage="ingress", decision="QUARANTINE")


def test_doctor_needs_no_login_and_sees_the_extension_disabled(bench):
    bench.write(bench.site.root / "settings.json", {"security": {"auth": {"selectedType": "oauth-personal"}}})
    bench.install()
    assert "the canary was stopped" in bench.sentinel("doctor", "gemini", "--live")
    subprocess.run(
        ["gemini", "extensions", "disable", "sentinel"], env=bench.environment, cwd=bench.project, check=True
    )
    assert "extensions disable" in bench.sentinel("doctor", "gemini", status=1)
