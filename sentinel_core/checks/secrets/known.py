"""Learns the user's secrets before the agent reads them, and again when they change."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from sentinel_core.actions.workspace.facts import Workspace
from sentinel_core.checks.case import Case
from sentinel_core.secrets import CREDENTIAL, discovery
from sentinel_core.secrets.holdings import holding_of, stamp_of
from sentinel_core.secrets.naming import is_secret_variable
from sentinel_core.support.paths import from_disk

if TYPE_CHECKING:
    from sentinel_core.secrets.values import Secret

_SEEN = "secret sources"


def learn_known(case: Case) -> None:
    """They are learned as credentials, so that a value stays known when its file has changed or gone."""
    paths = secret_sources(case)
    variables = {name: value for name, value in case.context.environment.items() if is_secret_variable(name)}
    state = repr(([(path, stamp_of(path)) for path in paths], variables))
    if case.conversation.recall(_SEEN, [state]):
        return
    case.conversation.remember(_SEEN, [state])
    _learn(case, "", _in_environment(variables))
    for path in reversed(paths):  # The nearest file's name for a value wins.
        _learn(case, path, holding_of(path).secrets)


def secret_sources(case: Case) -> list[str]:
    """The files that may hold secrets, nearest first."""
    home = from_disk(str(case.locations.home))
    paths: list[str] = []
    if cwd := from_disk(case.context.cwd):
        project = Workspace(cwd, home).project
        if cwd != project:
            paths += discovery.project_files(cwd, deep=False)
        if project:
            paths += discovery.project_files(project, deep=True)
    return list(dict.fromkeys(paths + discovery.home_files(home)))


def _in_environment(variables: dict[str, str]) -> Iterator["Secret"]:
    for name, value in variables.items():
        from sentinel_core.secrets.settings import Setting
        from sentinel_core.secrets.values import secrets_of

        yield from secrets_of(Setting(name, value))


def _learn(case: Case, path: str, secrets: Iterable["Secret"]) -> None:
    for secret in secrets:
        from sentinel_core.secrets.learned import learn

        if secret.is_distinctive:
            learn(case.conversation, CREDENTIAL, [secret.value], secret.name, path)
