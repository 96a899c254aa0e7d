"""The `[users]` table, which counts only in the system's policy."""

from fnmatch import fnmatchcase
from typing import Annotated

from msgspec import Meta

from sentinel_core.errors import PolicyError
from sentinel_core.locations import SYSTEM_POLICY
from sentinel_core.policy.section import Section


class UserRights(Section, frozen=True):
    may_approve: Annotated[
        tuple[str, ...], Meta(description="System policy only: the rules whose holds a user may release.")
    ] = ("*",)
    may_except: Annotated[
        tuple[str, ...],
        Meta(description='System policy only: the rules that a user may except or soften, such as "git.*".'),
    ] = ()

    def can_approve(self, rule_id: str) -> bool:
        return any(fnmatchcase(rule_id, pattern) for pattern in self.may_approve)

    def can_except(self, rule_id: str) -> bool:
        return any(fnmatchcase(rule_id, pattern) for pattern in self.may_except)

    def check_clearing(self) -> None:
        """Clearing a taint would release all that it holds."""
        if not (self.can_approve("taint.change") and self.can_approve("taint.outward")):
            raise PolicyError(
                f"the administrator lets no user clear a taint: see users.may_approve in {SYSTEM_POLICY}"
            )
