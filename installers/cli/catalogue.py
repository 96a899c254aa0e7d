"""Every command as the help shows it: its group, its summary and its examples."""

GROUPS = {
    "Set up": {
        "install": "Guard the detected agents, or the named ones.",
        "uninstall": "Take Sentinel out of the agents again.",
        "doctor": "Check each guard; --live proves it in the real agent.",
        "mode": "Show the mode, or switch between shadow and enforce.",
        "status": "Show the mode, the guarded agents and tainted conversations.",
        "config": "Show, change and validate the policy.",
        "judge": "Turn the optional Jev judge on or off, and check it.",
        "plugin": "Export Sentinel as a plugin folder.",
    },
    "See what it finds": {
        "demo": "Watch Sentinel decide sample events, and undo a loss.",
        "replay": "Run the policy over your past agent transcripts.",
        "log": "List recent findings, or show one.",
        "report": "Summarise what was saved, asked and answered.",
        "explain": "Say why a shell command is or is not flagged.",
        "rules": "List the rules.",
        "check": "Judge events from standard input.",
    },
    "Get work back": {
        "undo": "List what calls changed or removed, and bring it back.",
    },
    "Overrule it": {
        "approve": "Release a held action, or list what waits and what is approved.",
        "allow": "Let a finding pass for good, as narrowly as can be.",
        "away": "Deny instead of asking, while nobody is there.",
        "clear-session": "Clear a conversation's taint.",
    },
    "Forward incidents": {
        "outbox": "List or dismiss incidents that have not been delivered.",
        "dispatch": "Deliver incidents to your HTTPS endpoint, or flush telemetry.",
    },
}
COMMANDS = {name: summary for commands in GROUPS.values() for name, summary in commands.items()}

FIRST_STEPS = {
    "demo": "See it decide; nothing is installed.",
    "replay": "See what it would have held in your past work.",
    "install": "Start in shadow mode, which stops nothing.",
    "report": "Some days later, see what it found.",
    "mode enforce": "Start stopping it.",
    "COMMAND --help": "Options and examples.",
}

# What follows `sentinel COMMAND`.
EXAMPLES = {
    "install": ("", "--dry-run", "--all"),
    "uninstall": ("", "--dry-run", "--purge"),
    "doctor": ("", "--live"),
    "mode": ("", "enforce"),
    "status": ("", "--json"),
    "config": ("show", "set log_details true", "set denied_tools --add WebFetch", "validate"),
    "judge": ("enable", "check", "disable"),
    "plugin": ("export ./sentinel-plugin",),
    "demo": ("", "--project injection ./practice"),
    "replay": ("", "--since 30d", "--policy candidate.toml", "old-transcripts/ --json"),
    "log": ("", "3fa9", "--here", "--exit-code --since 1h", "--decision block --since 2d", "--all --follow"),
    "report": ("", "--since 24h", "--html report.html"),
    "explain": ("'git reset --hard'",),
    "rules": ("", "git.force-push", "--test"),
    "check": ("< events.jsonl",),
    "undo": ("", "3fa9", "3fa9 notes.txt --to ./old", "--forget"),
    "approve": ("", "3fa9", "3fa9 --conversation", "--revoke 3fa9"),
    "away": ("", "8h", "--back"),
    "allow": ("3fa9", "git.force-push --command 'git push -f origin wip'", "--list", "--remove 1"),
    "clear-session": ("", "72c8", "--all"),
    "outbox": ("", "dismiss 3fa9", "dismiss --all"),
    "dispatch": ("--url https://alerts.example.com/sentinel --allow-network", "--telemetry"),
}
