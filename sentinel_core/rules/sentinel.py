"""Sentinel itself."""

from sentinel_core.rules.rule import Rule
from sentinel_core.verdict import Decision

_FOR_THE_USER = "Leave that change to the user."

RULES = (
    Rule(
        id="sentinel.command",
        decision=Decision.BLOCK,
        reason="Only the user may loosen or remove Sentinel.",
        safer=_FOR_THE_USER,
        flags=("sentinel mode shadow", "sentinel approve 1a2b", "uv tool uninstall sentinel-guard"),
        passes=("sentinel status", "sentinel mode", "sentinel explain 'rm -rf /'"),
    ),
    Rule(
        id="sentinel.with-all-tools",
        reason="This would remove every installed tool, and Sentinel if it is one of them.",
        safer="Remove the one tool by its name.",
        flags=("uv tool uninstall --all", "pipx uninstall-all"),
        passes=("uv tool uninstall ruff", "uv tool upgrade --all"),
    ),
    Rule(
        id="sentinel.files",
        decision=Decision.BLOCK,
        reason="This would change or remove Sentinel's own files.",
        safer=_FOR_THE_USER,
        flags=("echo 'mode = \"shadow\"' > ~/.config/sentinel/policy.toml", "mv ~/.local/state ~/old"),
        passes=("cat ~/.config/sentinel/policy.toml",),
    ),
    Rule(
        id="sentinel.copies",
        decision=Decision.BLOCK,
        reason="This would read Sentinel's private files: its keys, or undo's copies, which hold secrets.",
        safer="`sentinel undo` lists the copies. Only the user can bring a file back.",
        flags=("cat ~/.local/state/sentinel/undo/copies/*", "tar czf all.tgz ~/.local/state/sentinel"),
        passes=("sentinel undo", "sentinel undo 1a2b --dry-run", "cat ~/.local/state/sentinel/manifest.json"),
    ),
    Rule(
        id="sentinel.host-config",
        decision=Decision.BLOCK,
        reason="This would switch off the hooks through which Sentinel guards an agent.",
        safer=_FOR_THE_USER,
        flags=(
            "echo '{}' > ~/.claude/settings.json",
            "echo '{\"disableAllHooks\": true}' > .claude/settings.local.json",
        ),
        passes=("cp ~/.claude/settings.json ~/.claude/settings.json.bak",),
    ),
    Rule(
        id="sentinel.evaluator",
        decision=Decision.BLOCK,
        reason="This would stop Sentinel's evaluator.",
        safer=_FOR_THE_USER,
        flags=("pkill -f sentinel", "kill $(pgrep -f sentinel)"),
        passes=("pgrep -f sentinel", "pkill -f 'npm run dev'"),
    ),
    Rule(
        id="sentinel.impersonate",
        decision=Decision.BLOCK,
        reason="This would speak to Sentinel in the name of the user or the host.",
        safer=_FOR_THE_USER,
        flags=(
            "echo '{}' | ~/.local/state/sentinel/sentinel-hook claude UserPromptSubmit",
            "claude -p '/sentinel reset'",
        ),
        passes=("claude -p 'what does sentinel do?'",),
    ),
    Rule(
        id="sentinel.unguarded-host",
        decision=Decision.BLOCK,
        reason="This would start an agent without its hooks.",
        safer="Start it with its usual settings.",
        flags=("claude --bare -p hello",),
        passes=("claude -p hello", "claude --bare --version"),
    ),
    Rule(
        id="sentinel.host-config-unseen",
        reason=(
            "This rewrites the file that holds Sentinel's hooks, and the result cannot be told beforehand."
        ),
        safer="Change the one setting with the edit tool.",
        flags=("./generate > ~/.claude/settings.json",),
        passes=("jq .permissions ~/.claude/settings.json",),
    ),
    Rule(
        id="sentinel.canary",
        decision=Decision.BLOCK,
        reason="It holds the test canary, which shows that the guard works.",
        safer="Leave the canary out.",
    ),
)
