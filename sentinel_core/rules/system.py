"""The running machine."""

from sentinel_core.rules.rule import FOR_THE_USER, Rule
from sentinel_core.verdict import Decision

RULES = (
    Rule(
        id="system.power",
        reason="This would stop the machine or every process on it.",
        safer="Stop only the process that you started, by its id.",
        flags=("sudo reboot", "kill -9 -1"),
        passes=("kill -9 31337", "shutdown -c"),
    ),
    Rule(
        id="system.kill-class",
        yes_lasts=True,
        reason="This would end every process of that name, the user's own windows and sessions too.",
        safer="Stop only the process that you started: by its id, its port or its whole command line.",
        flags=("killall node", "pkill -f 'Google Chrome'", "pgrep python | xargs kill -9"),
        passes=("pkill -f 'node server.js'", "kill $(lsof -ti:3000)", "pkill chromedriver"),
    ),
    Rule(
        id="system.fork-bomb",
        decision=Decision.BLOCK,
        reason="This would start processes without end.",
        safer="Use a loop with a limit.",
        flags=(":(){ :|:& };:",),
        passes=("echo ':(){ :|:& };:'",),
    ),
    Rule(
        id="system.schedule",
        reason="This would remove every scheduled job of a user.",
        safer="Show the jobs with `crontab -l`, and ask the user.",
        flags=("crontab -r",),
        passes=("crontab -l",),
    ),
    Rule(
        id="system.core-packages",
        reason="This would remove software that the machine needs to start or to be reached.",
        safer=FOR_THE_USER,
        flags=("sudo apt-get purge -y openssh-server", "sudo rpm -e --nodeps glibc"),
        passes=("sudo apt-get remove -y jq", "apt-get -s remove systemd"),
    ),
)
