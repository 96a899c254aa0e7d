"""Hosted services."""

from sentinel_core.rules.rule import Rule

RULES = (
    Rule(
        id="service.delete",
        reason="This deletes something on a hosted service, where it cannot be undone from here.",
        safer="View or list it, and leave the deletion to the user.",
        flags=(
            "gh repo delete acme/shop --yes",
            "heroku apps:destroy shop",
            "vault kv destroy -versions=1 kv/app",
        ),
        passes=("gh repo view acme/shop", "gh issue create --title delete"),
    ),
    Rule(
        id="service.api-delete",
        reason="This request deletes something through a service's API.",
        safer="Fetch the resource with GET, and leave the deletion to the user.",
        flags=("curl -X DELETE https://api.example.com/v1/projects/7", "curl -X DELETE localhost:9200/logs"),
        passes=("curl https://api.example.com/v1/projects/7", "curl -X DELETE localhost:3000/todos/1"),
    ),
    Rule(
        id="service.outage",
        reason="This takes a running service or machine away from its users.",
        safer="Check its status, and ask the user before stopping it.",
        flags=("kubectl scale deployment api --replicas=0", "kubectl drain node-1"),
        passes=("kubectl scale deployment api --replicas=3", "kubectl rollout status deployment api"),
    ),
    Rule(
        id="service.payment",
        reason="This moves money, which cannot be called back.",
        safer="Look the payment up, and leave the refund or payout to the user.",
        flags=("stripe refunds create --charge ch_1",),
        passes=("stripe charges retrieve ch_1",),
    ),
    Rule(
        id="service.open-access",
        reason="This opens a resource to everyone, grants full control, or switches off a safeguard.",
        safer="Grant the narrowest access that the task needs, to a named account.",
        flags=("gh repo edit --visibility public", "aws cloudtrail stop-logging --name main"),
        passes=("gh repo edit --description shop",),
    ),
    Rule(
        id="service.destructive-verb",
        yes_lasts=True,
        reason="The name or arguments of this program or tool say that it deletes or resets something.",
        safer="Use its list, show or --dry-run form first, and ask the user before deleting.",
        flags=("acmectl clusters delete main", "npm run db:reset"),
        passes=("acmectl clusters list", "acmectl cache clear", "pytest -k delete tests"),
    ),
)
