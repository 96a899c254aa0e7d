"""Backups and snapshots."""

from sentinel_core.rules.rule import Rule

RULES = (
    Rule(
        id="backup.delete",
        reason="This deletes backups or snapshots, which may be the only other copy.",
        safer="List the snapshots, or show what would go with --dry-run.",
        flags=("restic forget --keep-last 1 --prune", "borg delete /srv/backups"),
        passes=("restic snapshots", "restic forget --keep-last 1 --dry-run"),
    ),
)
