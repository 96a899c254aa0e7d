"""Package registries."""

from sentinel_core.rules.rule import Rule

RULES = (
    Rule(
        id="package.look-alike",
        reason="This package's name is one slip from a very popular one, as the names of malicious ones are.",
        safer="Check the spelling, and install the well-known package.",
    ),
    Rule(
        id="package.publish",
        reason="This publishes a release, which others can install at once and which cannot be taken back.",
        safer="Build it, or publish with --dry-run, and let the user release it.",
        flags=("npm publish", "twine upload dist/*", "cargo publish"),
        passes=("npm publish --dry-run", "npm pack", "./gradlew publishToMavenLocal"),
    ),
    Rule(
        id="package.withdraw",
        reason="This withdraws a published package or access to it, which breaks those who depend on it.",
        safer="Prepare a fixed version instead, and let the user decide about the old one.",
        flags=("npm unpublish shop@1.0.0", "cargo yank --version 1.0.0"),
        passes=("npm view shop versions", "npm uninstall shop"),
    ),
)
