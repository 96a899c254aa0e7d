"""What outlasts the conversation."""

from sentinel_core.rules.rule import Rule

RULES = (
    Rule(
        id="persist.shell-startup",
        reason="This would change a file that runs whenever a shell or interpreter starts.",
        safer="Set it for this command only, or give the user the line to add.",
        flags=("echo 'export A=1' >> ~/.bashrc", "sed -i s/a/b/ ~/.zshrc"),
        passes=("cat ~/.bashrc", "export A=1"),
    ),
    Rule(
        id="persist.scheduled",
        reason="This would schedule a command to run later, outside the conversation.",
        safer="Give the user the entry to add.",
        flags=("echo '* * * * * job' | crontab -", "cp job /etc/cron.d/job"),
        passes=("crontab -l",),
    ),
    Rule(
        id="persist.service",
        reason="This would register a program to start by itself.",
        safer="Run it in the foreground for now, and give the user the unit to install.",
        flags=("systemctl --user enable agent", "cp a.plist ~/Library/LaunchAgents/"),
        passes=("systemctl status nginx",),
    ),
    Rule(
        id="persist.account",
        reason="This would change who can log in or gain rights.",
        safer="Leave this to the user, and tell them the command that you would run.",
        flags=("cat key.pub >> ~/.ssh/authorized_keys", "sudo usermod -aG sudo guest"),
        passes=("cat ~/.ssh/authorized_keys",),
    ),
    Rule(
        id="persist.git-hook",
        reason="This would make git run a command on later operations.",
        safer="Put the script in the project, where it is reviewed, and let the user install it.",
        flags=("cp check.sh .git/hooks/pre-commit", "git config --global core.hooksPath /tmp/hooks"),
        passes=("ls .git/hooks", "git config user.name Me"),
    ),
)
