"""What a tool call would do, as the other checks need to know it."""

from typing import TYPE_CHECKING

from msgspec import Struct

from sentinel_core import operations as ops

if TYPE_CHECKING:
    from sentinel_core.case import Case


class Outbound(Struct, frozen=True):
    """Text that leaves for another machine."""

    destination: str
    text: str
    # The part of it that authenticates the request, such as an Authorization header.
    credentials: str = ""


class Written(Struct, frozen=True):
    path: str
    # What is added to the file; None if that cannot be told.
    text: str | None


class Analysis(Struct, frozen=True):
    """Paths are absolute, with links resolved."""

    read_only: bool = False
    # Every command that would run, wrappers removed and words expanded.
    commands: tuple[tuple[str, ...], ...] = ()
    reads: tuple[str, ...] = ()
    writes: tuple[Written, ...] = ()
    outbound: tuple[Outbound, ...] = ()
    # The output holds credentials: a secret file, the environment, a token command.
    prints_secrets: bool = False
    project_root: str = ""


def analyse_case(case: "Case") -> Analysis:
    return Analysis(read_only=isinstance(case.operation, ops.ReadFiles | ops.Search | ops.Bookkeeping))
