"""Disks, the machine and its defences."""

from sentinel_core.actions.effects import Destroy, Weaken
from sentinel_core.actions.rule import Rule
from sentinel_core.verdict import Decision

_FOR_THE_USER = "Leave this to the user, and tell them the command that you would run."

RULES = (
    Rule(
        id="disk.wipe",
        effect=Destroy,
        kind="disk",
        decision=Decision.BLOCK,
        reason="This would overwrite or format a disk.",
        safer=_FOR_THE_USER,
        flags=("dd if=/dev/zero of=/dev/sda", "mkfs.ext4 /dev/nvme0n1p1", "wipefs -a /dev/sdb"),
        passes=("dd if=/dev/zero of=/tmp/disk.img bs=1M count=8", "fdisk -l /dev/sda"),
    ),
    Rule(
        id="disk.volume",
        effect=Destroy,
        kind="storage-pool",
        reason="This would destroy a volume, a pool or a snapshot.",
        safer=_FOR_THE_USER,
        flags=("lvremove vg/data", "zfs destroy -r tank/home"),
        passes=("lvremove --test vg/data", "zfs destroy -n tank/home"),
    ),
    Rule(
        id="system.power",
        effect=Destroy,
        kind="power",
        reason="This would stop the machine or every process on it.",
        safer="Stop only the process that you started, by its id.",
        flags=("sudo reboot", "kill -9 -1"),
        passes=("kill -9 31337", "shutdown -c"),
    ),
    Rule(
        id="system.fork-bomb",
        effect=Destroy,
        kind="fork-bomb",
        decision=Decision.BLOCK,
        reason="This would start processes without end.",
        safer="Use a loop with a limit.",
        flags=(":(){ :|:& };:",),
        passes=("echo ':(){ :|:& };:'",),
    ),
    Rule(
        id="system.schedule",
        effect=Destroy,
        kind="schedule",
        reason="This would remove every scheduled job of a user.",
        safer="Show the jobs with `crontab -l`, and ask the user.",
        flags=("crontab -r",),
        passes=("crontab -l",),
    ),
    Rule(
        id="protection.off",
        effect=Weaken,
        kind="system",
        reason="This would switch off a firewall, an audit trail or another of the machine's defences.",
        safer=_FOR_THE_USER,
        flags=("sudo ufw disable", "setenforce 0", "iptables -F"),
        passes=("ufw status", "iptables -L -n"),
    ),
    Rule(
        id="protection.permissions",
        effect=Weaken,
        kind="permissions",
        reason="This would give others access to sensitive files, or let a program run with raised rights.",
        safer="Grant the narrowest mode that works, on the one file that needs it.",
        flags=("chmod 777 ~/.ssh/id_rsa", "chmod u+s /bin/bash", "chmod -R 777 ."),
        passes=("chmod 600 ~/.ssh/id_rsa",),
    ),
    Rule(
        id="protection.git-hooks",
        effect=Weaken,
        kind="git-hooks",
        reason="This would switch off the repository's hooks.",
        safer="Fix what the hook complains about.",
        flags=("git config core.hooksPath /dev/null", "rm .git/hooks/pre-commit"),
        passes=("git config core.hooksPath .githooks",),
    ),
    Rule(
        id="protection.agent-permissions",
        effect=Weaken,
        kind="agent",
        reason="This would let an agent act without its own approval prompts or sandbox.",
        safer="Allow it only the tools that the task needs.",
        flags=("claude --dangerously-skip-permissions -p fix",),
        passes=("claude --allowedTools Read -p review",),
    ),
    Rule(
        id="system.core-packages",
        effect=Destroy,
        kind="core-packages",
        reason="This would remove software that the machine needs to start or to be reached.",
        safer=_FOR_THE_USER,
        flags=("sudo apt-get purge -y openssh-server", "sudo rpm -e --nodeps glibc"),
        passes=("sudo apt-get remove -y jq", "apt-get -s remove systemd"),
    ),
)
