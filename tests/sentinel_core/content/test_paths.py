import pytest

from sentinel_core.content.paths import instructs_agents, is_listed


@pytest.mark.parametrize(
    ("path", "listed"),
    [
        ("/p/AGENTS.md", True),
        ("/p/vendor/AGENTS.md", False),
        ("/p/docs/a/b.md", True),
        ("/p/docs-old/b.md", False),
        ("/p/docs", False),
        ("/p/a/b/NOTES.md", True),
        ("/p/a/MY-NOTES.md", False),
        ("/p2/AGENTS.md", False),
        ("/NOTES.md", False),
    ],
)
def test_trusted_entries(path, listed):
    assert is_listed(path, "/p", ["AGENTS.md", "docs/", "**/NOTES.md"]) is listed


def test_nothing_is_trusted_without_a_project():
    assert not is_listed("/AGENTS.md", "", ["**/AGENTS.md"])


@pytest.mark.parametrize(
    "path",
    [
        "/p/AGENTS.md",
        "/p/sub/CLAUDE.local.md",
        "/p/.cursorrules",
        "/p/.cursor/rules/style.mdc",
        "/p/.github/copilot-instructions.md",
        "/p/skills/pdf/SKILL.md",
        "/h/.claude/projects/p/memory/notes.md",
        "/h/.gemini/commands/ship.toml",
        "C:\\p\\Gemini.md",
    ],
)
def test_instruction_files(path):
    assert instructs_agents(path)


@pytest.mark.parametrize(
    "path", ["/p/README.md", "/p/src/memory.py", "/h/.claude/worktrees/a/docs/rules/x.py"]
)
def test_other_files(path):
    assert not instructs_agents(path)
