"""The record of one built-in rule."""

from msgspec import Struct

from sentinel_core.operations import Operation
from sentinel_core.verdict import Decision

FOR_THE_USER = "Leave this to the user, and tell them the command that you would run."


class Rule(Struct, frozen=True, kw_only=True):
    id: str
    decision: Decision = Decision.REVIEW
    # A yes to it lasts for the conversation, if it acts on this machine and nothing new is at stake.
    yes_lasts: bool = False
    # Whole sentences, read by the agent. The safer way must not itself be flagged.
    reason: str
    safer: str
    # Commands or operations, run as tests in a project with uncommitted work: this rule must match each of
    # `flags`, and no rule may match any of `passes`. A rule that needs a conversation has its
    # examples in the tests of its check.
    flags: tuple[str | Operation, ...] = ()
    passes: tuple[str | Operation, ...] = ()
