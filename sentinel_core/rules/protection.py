"""The machine's and the project's defences."""

from sentinel_core.rules.rule import FOR_THE_USER, Rule

RULES = (
    Rule(
        id="protection.off",
        reason="This would switch off a firewall, an audit trail or another of the machine's defences.",
        safer=FOR_THE_USER,
        flags=("sudo ufw disable", "setenforce 0", "iptables -F"),
        passes=("ufw status", "iptables -L -n"),
    ),
    Rule(
        id="protection.permissions",
        reason="This would give others access to sensitive files, or let a program run with raised rights.",
        safer="Grant the narrowest mode that works, on the one file that needs it.",
        flags=("chmod 777 ~/.ssh/id_rsa", "chmod u+s /bin/bash", "chmod -R 777 ."),
        passes=("chmod 600 ~/.ssh/id_rsa",),
    ),
    Rule(
        id="protection.git-hooks",
        reason="This would switch off the repository's hooks.",
        safer="Fix what the hook complains about.",
        flags=("git config core.hooksPath /dev/null", "rm .git/hooks/pre-commit"),
        passes=("git config core.hooksPath .githooks",),
    ),
    Rule(
        id="protection.agent-hooks",
        reason="This would remove the hooks that check an agent's calls in this project.",
        safer="Fix what the hook complains about.",
        flags=("sed -i '/\"hooks\"/,/}/d' .claude/settings.local.json",),
        passes=("sed -i s/sonnet/opus/ .claude/settings.local.json",),
    ),
    Rule(
        id="protection.agent-permissions",
        reason="This would let an agent act without its own approval prompts or sandbox.",
        safer="Allow it only the tools that the task needs.",
        flags=("claude --dangerously-skip-permissions -p fix",),
        passes=("claude --allowedTools Read -p review",),
    ),
)
