"""One git verb, as its handler sees it."""

from collections.abc import Mapping, Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace.git_status import repository_of


class Subcommand(Invocation):
    """`name` is the verb and `args` follow it. The scope is the folder that the global options chose."""

    __slots__ = ("settings",)

    def __init__(
        self, git: Invocation, scope: Scope, verb: str, args: Sequence[str], settings: Mapping[str, str]
    ) -> None:
        super().__init__(scope, verb, git.path, args, git.stdin)
        # From `git -c NAME=VALUE`, with names in lower case.
        self.settings = settings


def repository_root(scope: Scope) -> str:
    """Empty outside a repository, and where the folder cannot be seen."""
    return repository_of(scope.cwd) if marks.known(scope.cwd) and not scope.machine else ""
