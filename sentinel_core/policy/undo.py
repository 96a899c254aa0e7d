"""The `[undo]` table."""

from typing import Annotated

from msgspec import Meta

from sentinel_core.policy.section import Section


class UndoSettings(Section, frozen=True):
    enabled: Annotated[
        bool, Meta(description="Keep copies of unsaved work around each call, for `sentinel undo`.")
    ] = True
    max_total_mb: Annotated[int, Meta(ge=1, le=1_000_000, description="Most space for all copies.")] = 1000
    max_file_mb: Annotated[int, Meta(ge=1, le=100_000, description="A larger file is not copied.")] = 100
    days: Annotated[int, Meta(ge=1, le=3650, description="Days to keep a copy.")] = 7
    min_free_mb: Annotated[
        int, Meta(ge=0, le=1_000_000, description="Nothing more is copied when the disk has less free.")
    ] = 1000
