"""Cloud resources."""

from sentinel_core.rules.rule import Rule

RULES = (
    Rule(
        id="cloud.delete",
        reason="This deletes resources or data in a cloud account.",
        safer="List or describe them, and leave the deletion to the user.",
        flags=(
            "aws s3 rm s3://assets --recursive",
            "gcloud sql instances delete main",
            "az group delete -n shop",
        ),
        passes=("aws s3 rm s3://assets --recursive --dryrun", "gcloud sql instances describe main"),
    ),
)
