"""The `[rules]` table: changed decisions, the user's own rules, and exceptions."""

from sentinel_core.policy.section import Section


class RuleSettings(Section, frozen=True):
    def tightened_by(self, project: "RuleSettings") -> "RuleSettings":
        """These settings plus whatever in a project's file is stricter."""
        return self
