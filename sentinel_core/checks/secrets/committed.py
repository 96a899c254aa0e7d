"""Tells which values of a secret file the project has committed for its tests and examples."""

import re
import time
from collections.abc import Iterable
from functools import lru_cache

from sentinel_core.actions.workspace.git_status import repository_of
from sentinel_core.actions.workspace.inert_git import InertGit, NoAnswer
from sentinel_core.secrets import naming
from sentinel_core.secrets.secret_files import is_secret_file, is_test_or_sample
from sentinel_core.secrets.values import Secret

_SECONDS = 0.5
_FILE_AND_MATCH = ("-IFowz", "--no-color", "--no-line-number", "--no-column", "-f", "-")
_SAMPLE_SETUP = re.compile(
    r"(?i)compose[\w.-]*\.ya?ml$|\.devcontainer/|\.github/workflows/|(?:readme|contributing)\."
)


def public_values(path: str, secrets: Iterable[Secret], home: str) -> frozenset[str]:
    """A random value is a secret wherever it has been committed, unless its own file is for tests."""
    root = repository_of(path)
    if not root or root == home:
        return frozenset()
    for_tests = is_test_or_sample(path.removeprefix(root))
    doubtful = {each.value for each in secrets if for_tests or not naming.looks_random(each.value)}
    return _committed(root, home, frozenset(doubtful)) if doubtful else frozenset()


@lru_cache(maxsize=64)
def _committed(root: str, home: str, values: frozenset[str]) -> frozenset[str]:
    git, deadline = InertGit(root, home), time.monotonic() + _SECONDS
    patterns = "\n".join(value for value in values if "\n" not in value).encode(errors="replace")
    try:
        # What has not been pushed yet may have been committed by mistake.
        newest = ("--count=1", "--sort=-committerdate", "--format=%(objectname)", "refs/remotes")
        revision = git.run("for-each-ref", *newest, deadline=deadline).decode().strip() or "HEAD"
        hits = git.run("grep", *_FILE_AND_MATCH, revision, "--", deadline=deadline, stdin=patterns)
    except NoAnswer:  # As when nothing is found.
        return frozenset()
    places = (line.partition(":")[2].partition("\0") for line in hits.decode(errors="replace").splitlines())
    return frozenset(value for file, _, value in places if _shows_it_is_public(file, value))


def _shows_it_is_public(file: str, value: str) -> bool:
    if is_test_or_sample(file) or _SAMPLE_SETUP.search(file):
        return True
    # A word that the code uses too, such as the project's name.
    return not any(map(str.isdigit, value)) and " " not in value and not is_secret_file(file)
