"""Infrastructure as code."""

from sentinel_core.rules.rule import Rule

RULES = (
    Rule(
        id="infrastructure.destroy",
        reason="This tears down infrastructure, or drops it from the state that tracks it.",
        safer="Show the plan, such as `terraform plan -destroy`, and let the user apply it.",
        flags=("terraform destroy", "pulumi destroy --yes", "terraform state rm aws_db_instance.main"),
        passes=("terraform plan -destroy", "pulumi preview"),
    ),
    Rule(
        id="infrastructure.unplanned",
        reason="This applies infrastructure changes that nobody has seen,"
        " and they may replace or delete resources.",
        safer="Save a plan with `terraform plan -out=tfplan` and show it to the user first.",
        flags=("terraform apply -auto-approve", "pulumi up --yes"),
        passes=("terraform plan -out=tfplan", "terraform apply tfplan"),
    ),
)
