"""The `[judge]` and `[pinning]` tables."""

from typing import Annotated, Literal

from msgspec import Meta

from sentinel_core.policy.section import Section


class JudgeSettings(Section, frozen=True):
    backend: Annotated[Literal["local", "jev"], Meta(description='"jev" adds the Jev model.')] = "local"


class PinSettings(Section, frozen=True):
    enabled: Annotated[bool, Meta(description="A prompt that starts with the symbol pins the task.")] = False
