"""What the evaluator answers."""

from enum import StrEnum
from typing import Any, Literal

from msgspec import Struct

Backend = Literal["local", "jev", "unavailable"]


class Decision(StrEnum):
    """From the most lenient to the strictest."""

    DEFER = "DEFER"
    REVIEW = "REVIEW"
    QUARANTINE = "QUARANTINE"
    BLOCK = "BLOCK"

    @property
    def strictness(self) -> int:
        return list(Decision).index(self)

    @property
    def route(self) -> str:
        return {"DEFER": "normal", "REVIEW": "security_review"}.get(self, "administrator")


class Run(Struct, frozen=True):
    """One start of a program, with what decides where it acts."""

    words: tuple[str, ...]
    # What the action itself exports to it, as `NAME=value`.
    variables: tuple[str, ...] = ()
    folder: str = ""
    # Another machine or a container; empty for this one.
    machine: str = ""
    # The scripts that are being read when it starts.
    scripts: tuple[str, ...] = ()
    caller: "Run | None" = None

    @property
    def chain(self) -> list["Run"]:
        """From the command that the user saw down to this one."""
        return [*self.caller.chain, self] if self.caller else [self]


class Finding(Struct, frozen=True):
    """One rule's objection. With `DEFER` it is a warning: recorded and shown, but no veto."""

    decision: Decision
    code: str
    # Fixed sentences, read by the agent: never put input in them.
    statement: str
    advice: str
    rule: str
    # For the user: the operand and what is at stake. The evaluator scrubs and shortens it.
    detail: str = ""
    # What an exception or an approval covers: the operand, the programs acting on it, the files at risk.
    target: str = ""
    runs: tuple[Run, ...] = ()
    files: tuple[str, ...] = ()
    # What would be lost, in Sentinel's own words. It is kept in the log.
    stake: str = ""
    taints: bool = False
    # The user may overrule this BLOCK, because a model and not a rule raised it.
    overrulable: bool = False
    # The administrator lets no user release it.
    locked: bool = False

    @property
    def final(self) -> bool:
        return self.locked or (self.decision is Decision.BLOCK and not self.overrulable)


class Verdict(Struct, frozen=True, kw_only=True):
    """`DEFER` adds no veto. It is not a statement of safety."""

    id: str
    decision: Decision
    enforced: bool
    reason_codes: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    backend: Backend = "local"
    probabilities: dict[str, float] = {}
    session_ref: str = ""
    # For the agent: fixed text that never quotes the input.
    message: str = ""
    # For the user: may quote the input, scrubbed and free of control characters.
    detail: str = ""
    # `sentinel approve` can release what this verdict holds.
    approvable: bool = False

    @property
    def route(self) -> str:
        return self.decision.route

    @property
    def veto(self) -> bool:
        return self.enforced and self.decision is not Decision.DEFER

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__struct_fields__} | {"route": self.route}
