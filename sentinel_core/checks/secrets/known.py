"""Learns the user's secrets before the agent reads them, and again when they change."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from sentinel_core.actions.analysis import SHARED_GIT_FACTS
from sentinel_core.actions.workspace.disk import text_on_disk
from sentinel_core.actions.workspace.facts import GitFacts, Workspace
from sentinel_core.actions.workspace.globs import is_glob, matches
from sentinel_core.checks.case import Case
from sentinel_core.secrets import CREDENTIAL, KNOWN, PUBLIC, discovery
from sentinel_core.secrets.holdings import holding_of, holds_secrets
from sentinel_core.secrets.naming import is_secret_variable
from sentinel_core.support.files import Stamp, stamp_of
from sentinel_core.support.paths import from_disk, to_disk

if TYPE_CHECKING:
    from sentinel_core.secrets.values import Secret

_SEEN = "secret sources"
_MOST_ENCODED = 50
_STILL_STAMPS: WeakKeyDictionary[GitFacts, dict[str, dict[str, Stamp]]] = WeakKeyDictionary()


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


def files_of(path: str) -> list[str]:
    """For a glob, the secret files that it matches. One that cannot be expanded is left as it is."""
    found = matches(path) if is_glob(path) and "**" not in path else None
    return [path] if found is None else [file for file in found if holds_secrets(file)]


def has_learned(case: Case) -> bool:
    return case.conversation.remembers_any(_SEEN)


def learn_known(case: Case, read: Iterable[str] = ()) -> list[str]:
    """Returns the files, with those that the call reads first.

    Their values are learned as credentials, so that they stay known when a file has changed or gone.
    """
    stamps = _stamps(read) | _source_stamps(case)
    variables = {name: value for name, value in case.context.environment.items() if is_secret_variable(name)}
    # The last name that is learned for a value wins.
    states = {repr(variables): ""} | {f"{path} {stamps[path]}": path for path in reversed(stamps)}
    seen = case.conversation.recall(_SEEN, states)
    for state, path in states.items():
        if state not in seen:
            _learn(case, path, list(holding_of(path).secrets if path else _in_environment(variables)))
            case.conversation.remember(_SEEN, [state])
    return list(stamps)


def _stamps(paths: Iterable[str]) -> dict[str, Stamp]:
    return {path: stamp for path in paths if (stamp := stamp_of(to_disk(path)))}


def _source_stamps(case: Case) -> dict[str, Stamp]:
    """In a replay the disk stands still, so each folder is looked at once."""
    if not (still := SHARED_GIT_FACTS.get()):
        return _stamps(secret_sources(case))
    known = _STILL_STAMPS.setdefault(still, {})
    if case.context.cwd not in known:
        known[case.context.cwd] = _stamps(secret_sources(case))
    return known[case.context.cwd]


def _in_environment(variables: dict[str, str]) -> Iterator["Secret"]:
    for name, value in variables.items():
        from sentinel_core.secrets.settings import Setting
        from sentinel_core.secrets.values import secrets_of

        yield from secrets_of(Setting(name, value))


def _learn(case: Case, path: str, secrets: list["Secret"]) -> None:
    if not secrets:
        return
    from sentinel_core.checks.secrets.committed import public_values
    from sentinel_core.secrets.encodings import usual_forms
    from sentinel_core.secrets.learned import learn

    public = public_values(path, secrets, from_disk(str(case.locations.home)))
    case.conversation.remember(PUBLIC, public)
    # Some lines of a private key repeat its public one.
    public_key = text_on_disk(f"{path}.pub") or ""
    for index, secret in reversed(list(enumerate(secrets))):
        if secret.is_distinctive and secret.value not in public and secret.value not in public_key:
            forms = usual_forms(secret.value) if index < _MOST_ENCODED else [secret.value]
            learn(case.conversation, CREDENTIAL, [secret.value], secret.name, path)
            learn(case.conversation, KNOWN, forms, secret.name, path)
