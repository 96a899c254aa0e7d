"""Queues and streams."""

from sentinel_core.rules.rule import Rule

RULES = (
    Rule(
        id="queue.purge",
        yes_lasts=True,
        reason="This deletes a queue or topic, its messages, or the record of what has been consumed.",
        safer="Describe it, and leave the deletion to the user.",
        flags=("kafka-topics.sh --delete --topic orders", "rabbitmqctl purge_queue jobs"),
        passes=("kafka-topics.sh --describe --topic orders",),
    ),
)
