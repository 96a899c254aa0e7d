"""Every key of the policy file, with its default and limits."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import force_setattr

from sentinel_core.policy.content import ContentSettings
from sentinel_core.policy.judge import JudgeSettings, PinSettings
from sentinel_core.policy.network import NetworkSettings
from sentinel_core.policy.rules import RuleSettings
from sentinel_core.policy.section import Section, plain
from sentinel_core.policy.telemetry import TelemetrySettings
from sentinel_core.policy.undo import UndoSettings
from sentinel_core.policy.users import UserRights
from sentinel_core.support.strict_json import MAX_BYTES

Mode = Literal["shadow", "enforce"]


class Retention(Section, frozen=True):
    days: Annotated[int, Meta(ge=1, le=3650, description="Days to keep audit rows.")] = 7
    rows: Annotated[int, Meta(ge=100, le=10_000_000, description="Most audit rows to keep.")] = 20_000
    incident_days: Annotated[
        int, Meta(ge=1, le=3650, description="Days to keep incidents that are still in the outbox.")
    ] = 30
    conversation_days: Annotated[
        int, Meta(ge=1, le=3650, description="Idle days after which a conversation and its taint expire.")
    ] = 7


class Notify(Section, frozen=True):
    command: Annotated[
        tuple[str, ...],
        Meta(description='Run on a hold or a seen loss, with JSON on its input: ["notify-send", "Sentinel"]'),
    ] = ()
    timeout_seconds: Annotated[int, Meta(ge=1, le=300, description="After this it is ended.")] = 10

    def __post_init__(self) -> None:
        if self.command and (not self.command[0] or ".." in self.command[0] or " -" in self.command[0]):
            raise ValueError(
                "`notify.command` is a program and then its arguments, one item each; no shell reads it"
            )


class Policy(Section, frozen=True):
    schema_version: Annotated[Literal[1], Meta(description="The format of this file.")] = 1
    mode: Annotated[Mode, Meta(description='"shadow" only records and notifies; "enforce" vetoes.')] = (
        "shadow"
    )
    denied_tools: Annotated[
        tuple[str, ...], Meta(description="Exact tool names that are always blocked, on every host.")
    ] = ()
    read_only_tools: Annotated[
        dict[str, tuple[str, ...]],
        Meta(
            description='More tools that go on in a tainted conversation: { claude = ["mcp__docs__search"] }'
        ),
    ] = {}
    require_goal_for_sensitive_actions: Annotated[
        bool, Meta(description="Hold actions that change anything until the user has sent a prompt.")
    ] = False
    max_content_bytes: Annotated[
        int,
        Meta(ge=256, le=MAX_BYTES, description="Larger text is held for review instead of being checked."),
    ] = MAX_BYTES
    log_details: Annotated[
        bool, Meta(description="Store the redacted action with each incident, for `sentinel log`.")
    ] = False
    log_operands: Annotated[
        bool,
        Meta(description="Store each finding's project, program and scrubbed operand, or bare metadata."),
    ] = True
    log_states: Annotated[bool, Meta(description="Store exactly what is sent to the judge.")] = False
    content: ContentSettings = ContentSettings()
    judge: JudgeSettings = JudgeSettings()
    network: NetworkSettings = NetworkSettings()
    notify: Notify = Notify()
    pinning: PinSettings = PinSettings()
    retention: Retention = Retention()
    rules: RuleSettings = RuleSettings()
    telemetry: TelemetrySettings = TelemetrySettings()
    undo: UndoSettings = UndoSettings()
    users: UserRights = UserRights()

    def __post_init__(self) -> None:
        force_setattr(self, "denied_tools", tuple(map(plain, self.denied_tools)))
