"""Object storage."""

from sentinel_core.rules.rule import Rule

RULES = (
    Rule(
        id="storage.delete",
        reason="This deletes stored objects, or makes a destination match by deleting from it.",
        safer="Copy without deleting, or show what would go with a dry run.",
        flags=("rclone sync build remote:site", "gsutil rm -r gs://assets"),
        passes=("rclone copy build remote:site", "rclone sync build remote:site --dry-run"),
    ),
)
