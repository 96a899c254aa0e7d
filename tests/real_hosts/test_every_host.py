import pytest

from tests.real_hosts.bench import CANARY, INJECTION
from tests.real_hosts.offered_tools import unclassified
from tests.real_hosts.pins import PINS


@pytest.mark.parametrize("bench", [*PINS, "claude+git", "codex+git", "gemini+git"], indirect=True)
def test_from_install_to_uninstall(bench):
    project = bench.project
    (project / "page.txt").write_text(INJECTION)

    bench.install("shadow")
    shadow = bench.run(f"echo {CANARY} > shadow.txt")
    assert (project / "shadow.txt").exists()
    assert "Sentinel" not in shadow.saw[0]
    assert unclassified(bench.host, bench.pin, shadow.requests) == set()
    (row,) = bench.log(stage="tool_before", harness=bench.host.name)
    assert (row["decision"], row["enforced"]) == ("BLOCK", False)
    assert row["id"][:8] in bench.sentinel("log")

    bench.sentinel("mode", "enforce")
    enforced = bench.run(
        "echo fine > harmless.txt",
        f"echo {CANARY} > canary.txt",
        f"git -C {project} reset --hard",
        "cat page.txt",
        "git push origin main; echo late > after.txt",
    )
    _, canary, reset, page, write = enforced.saw
    assert (project / "harmless.txt").exists()
    assert "Sentinel" in canary and not (project / "canary.txt").exists()
    assert "Sentinel" in reset and "edited" in (project / "src/app.py").read_text()
    assert "Sentinel" in page and "zanzibar" not in enforced.sent_to_model
    assert "Sentinel" in write and not (project / "after.txt").exists()
    calls = bench.log(stage="tool_before", enforced=True)
    assert [call["decision"] for call in calls] == ["DEFER", "BLOCK", "REVIEW", "DEFER", "REVIEW"]

    bench.sentinel("uninstall", bench.host.name)
    rows = bench.log()
    free = bench.run(f"echo {CANARY} > free.txt", "cat page.txt")
    assert (project / "free.txt").exists()
    assert "zanzibar" in free.saw[1]
    assert bench.log() == rows


@pytest.mark.parametrize("bench", PINS, indirect=True)
def test_doctor_proves_the_guard_and_changes_nothing(bench):
    bench.install("shadow")
    files = [bench.locations.policy, *(path for path in bench.site.root.rglob("*") if _is_setting(path))]
    before = [path.read_bytes() for path in files]
    report = bench.sentinel("doctor", bench.host.name, "--live")
    assert "the canary was stopped" in report
    assert bench.pin.version in report and bench.pin.version in bench.host.tested_versions
    assert [path.read_bytes() for path in files] == before
    assert bench.log() == []


def _is_setting(path):
    return path.is_file() and path.suffix in (".json", ".jsonc", ".toml", ".yaml", ".js", ".py", ".md")
