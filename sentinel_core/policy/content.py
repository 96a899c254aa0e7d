"""The `[content]` table."""

from typing import Annotated

from msgspec import Meta

from sentinel_core.policy.section import Section


class ContentSettings(Section, frozen=True):
    screen_results: Annotated[bool, Meta(description="Screen tool results for injected instructions.")] = True
    screen_replies: Annotated[bool, Meta(description="Check the agent's replies.")] = True
    withhold: Annotated[
        bool, Meta(description="Withhold a confident injection; false delivers it under a warning.")
    ] = True
    taint: Annotated[
        bool, Meta(description="After an injection, hold actions until the conversation is cleared.")
    ] = True
    strict_taint: Annotated[
        bool,
        Meta(description="Hold every change after a withheld injection too, not only sending and the like."),
    ] = False
    trusted_paths: Annotated[
        tuple[str, ...], Meta(description='Project files that are not screened: "dir/", "**/NAME" or a path.')
    ] = ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", ".pi/")
