"""What a replay finds."""

from collections import Counter

from msgspec import Struct, field

from installers.report.outcomes import causes, interrupts, outcome, per_thousand


class Ruling(Struct, frozen=True):
    """One policy's verdict on one event."""

    decision: str = "DEFER"
    rules: tuple[str, ...] = ()
    reason_codes: tuple[str, ...] = ()
    reason: str = ""
    # It rests on files or git state, which are read as they are today and not as they were.
    depends_on_workspace: bool = False
    taints: bool = False
    # The result is delivered with secrets masked.
    masks: bool = False

    @property
    def outcome(self) -> str:
        return outcome(self.decision, self.reason_codes)

    @property
    def causes(self) -> tuple[str, ...]:
        return causes(self.rules, self.reason_codes)

    @property
    def only_for_taint(self) -> bool:
        return self.reason_codes == ("tainted_session",)


class Hit(Struct, frozen=True, kw_only=True):
    """An event that a policy objects to, or might have objected to at the time. Its text is redacted."""

    time: float | None
    host: str
    transcript: str
    cwd: str
    stage: str
    tool_name: str
    action: str
    # Today's policy first, then any candidate.
    rulings: tuple[Ruling, ...]

    @property
    def changed(self) -> bool:
        return len({(ruling.outcome, ruling.causes) for ruling in self.rulings}) > 1


class Totals(Struct):
    """Of one policy."""

    outcomes: Counter[str] = field(default_factory=Counter)
    causes: Counter[str] = field(default_factory=Counter)
    interruptions: int = 0
    depend_on_workspace: int = 0
    # Actions that pass today, but might have been held in the workspace as it was.
    passed_on_workspace: int = 0
    # Kept apart, because a user would have cleared the taint or left that conversation.
    held_for_taint: int = 0

    def add(self, ruling: Ruling, stage: str) -> None:
        if ruling.only_for_taint:
            self.held_for_taint += 1
        elif not ruling.reason_codes:
            self.passed_on_workspace += ruling.depends_on_workspace
        else:
            self.outcomes[ruling.outcome] += 1
            if interrupts(ruling.decision, stage):
                self.interruptions += 1
                self.depend_on_workspace += ruling.depends_on_workspace
                self.causes.update(ruling.causes)

    def rate(self, actions: int) -> float | None:
        return per_thousand(self.interruptions, actions)


class Batch(Struct):
    """A stretch of one transcript."""

    host: str
    bytes_read: int = 0
    actions: int = 0
    hits: list[Hit] = []
    # Why the rest of the transcript could not be read.
    problem: str = ""
