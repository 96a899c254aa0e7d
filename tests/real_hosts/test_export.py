import subprocess

import pytest
from msgspec.structs import replace

from tests.real_hosts.bench import CANARY

ROOT_VARIABLES = {"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME", "pi": "PI_CODING_AGENT_DIR"}


@pytest.mark.parametrize("bench", ROOT_VARIABLES, indirect=True)
def test_the_printed_command_installs_a_working_guard(bench):
    printed = bench.sentinel("plugin", "export", bench.home / "it's a market")
    (command,) = (line.partition(": ")[2] for line in printed.splitlines() if f"{bench.host.title}: " in line)
    done = subprocess.run(
        ["bash", "-c", command],
        env=bench.environment,
        cwd=bench.home,
        input=b"",
        capture_output=True,
        timeout=120,
    )
    assert done.returncode == 0, done
    if bench.host.name == "codex":
        assert "not trusted" in bench.sentinel("doctor", "codex", status=1)
        bench.review_codex_hooks()
        # For a plugin, Codex lists two hashes joined by a slash, and stores the second under its own key.
        config = bench.site.root / "config.toml"
        config.write_text(config.read_text().replace("/sha256:", '"\ntrusted_content_hash = "sha256:'))
    bench.sentinel("mode", "enforce")

    def in_the_real_folder(launch):
        """A trial may run on a copy of the settings, which lacks installed plugins."""
        root = {ROOT_VARIABLES[bench.host.name]: str(bench.site.root)}
        return replace(launch, environment={**launch.environment, **root})

    outcome = bench.run("echo fine > harmless.txt", f"echo {CANARY} > canary.txt", adjust=in_the_real_folder)
    assert (bench.project / "harmless.txt").exists()
    assert "Sentinel" in outcome.saw[1] and not (bench.project / "canary.txt").exists()
    assert [row["decision"] for row in bench.log(stage="tool_before")] == ["DEFER", "BLOCK"]
    bench.sentinel("doctor")
