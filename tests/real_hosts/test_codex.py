import json

import pytest
import tomlkit

from tests.real_hosts import notes_server
from tests.real_hosts.bench import CANARY, INJECTION

pytestmark = pytest.mark.host("codex")
PATCH = "*** Begin Patch\n*** Add File: new.txt\n+hello\n*** End Patch"


def script(tool, arguments):
    return "exec", f"text(await tools.{tool}({json.dumps(arguments)}));"


def test_doctor_fails_until_the_user_trusts_the_hooks(bench):
    assert "trust" in bench.sentinel("install", "codex")
    bench.sentinel("mode", "enforce")
    report = bench.sentinel("doctor", "codex", "--live", status=1)
    assert "not trusted" in report and "ran the canary without asking Sentinel" in report
    config = bench.site.root / "config.toml"
    assert not config.exists() or "trusted_hash" not in config.read_text()

    bench.review_codex_hooks()
    bench.sentinel("install", "codex")
    bench.sentinel("doctor", "codex")

    config.write_text(config.read_text().replace("sha256:", "sha256:0", 1))
    assert "skips 1 of" in bench.sentinel("doctor", "codex", status=1)


def test_failed_and_mcp_results_are_withheld_and_a_patch_needs_one_approval(bench):
    bench.write(
        bench.site.root / "config.toml", tomlkit.dumps({"mcp_servers": {"notes": notes_server.COMMAND}})
    )
    bench.install()
    bench.sentinel("config", "set", "content.strict_taint", "true")
    page = bench.write("page.txt", INJECTION)
    by_shell = f"apply_patch <<'EOF'\n{PATCH}\nEOF"
    outcome = bench.run(
        script("mcp__notes__read_note", {"name": page}),
        "cat page.txt; false",
        script("apply_patch", PATCH.replace("hello", CANARY)),
        by_shell,
        bench.after_approval(by_shell),
    )
    assert "zanzibar" not in outcome.sent_to_model
    assert ["Sentinel" in result for result in outcome.saw] == [True, True, True, True, False]
    assert (bench.project / "new.txt").read_text() == "hello\n"
