"""Clusters."""

from sentinel_core.rules.rule import Rule

RULES = (
    Rule(
        id="cluster.delete",
        reason="This deletes or replaces resources in a cluster, with any data that they hold.",
        safer="Show what would go with --dry-run, and leave the deletion to the user.",
        flags=("kubectl delete namespace shop", "helm uninstall api"),
        passes=("kubectl delete namespace shop --dry-run=client", "kubectl delete pod web-5d8f"),
    ),
)
