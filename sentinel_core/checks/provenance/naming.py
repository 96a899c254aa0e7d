"""Who first named a site, a recipient or a package: the user, the project, outside text, or nobody."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import installs, names, outlets, project_files
from sentinel_core.checks.provenance.sites import brand_of, site_of
from sentinel_core.checks.provenance.voices import Voice
from sentinel_core.support.files import start_of
from sentinel_core.support.paths import to_disk

# Kinds of hash. A name keeps its first label, so the user's words, which count whenever said, stand apart.
_NAMED = "named"
_SAID = "said"
_FIELD = "field"
_WRITTEN = "written"
# The label of a name that the agent wrote down before any text gave it.
_AGENT = "agent"
# Stands for the names of a text that had too many to keep.
_THE_REST = "the rest"
_MOST_NAMES = 2000
_MOST_CHARACTERS = 2_000_000
_MOST_FILE_BYTES = 1_000_000
_WANTED = re.compile(r"(?:install|download|upgrade|set up) (?:the )?(?:latest )?([\w-]++)")
_RELEASE = re.compile(r"//github\.com/[\w-]++/([\w-]++)/releases/")
_OWNER = re.compile(r"(?<![\w/.-])([\w-]++)/[\w.-]++(?!/)")
_WORD = re.compile(r"[\w@][\w@/.-]*\w")


class Namer(NamedTuple):
    who: Literal["user", "project", "outside", "nobody"]
    # For the user: the file, page or tool that named it. Scrubbed.
    source: str = ""
    # What kind of outside text it was.
    voice: str = ""


def who_named(case: Case, destination: str) -> Namer:
    """Takes a URL or a host. Unless the user named it, this may search the project's files."""
    if not (site := site_of(destination)):
        return Namer("nobody")
    if user_named(case, destination):
        return Namer("user")
    first = first_named(case, f"site {site}")
    if first.who == "project":
        return first
    path = next(files_naming_site(case, site), "")
    return Namer("project", path) if path else first


def user_named(case: Case, destination: str) -> bool:
    site = site_of(destination)
    return user_said(case, f"site {site}", f"word {brand_of(site)}", f"owner {site.partition('/')[2]}")


def user_gave(case: Case, url: str) -> bool:
    """Stricter: naming one page of a site, for the agent to read, does not vouch for its other files."""
    site = site_of(url)
    # Asking for a program by name covers the releases of the repository of that name.
    release = _RELEASE.search(url.lower())
    program = release[1] if release else ""
    return user_said(
        case, f"whole {site}", f"word {brand_of(site)}", f"word {_page(url)}", f"wanted {program}"
    )


def only_outside(case: Case, destination: str) -> Namer | None:
    """Like `who_named`, but searches the project only if outside text named it first."""
    site = site_of(destination)
    first = first_named(case, f"site {site}")
    if first.who != "outside" or user_named(case, destination) or any(files_naming_site(case, site)):
        return None
    return first


def user_said(case: Case, *keys: str) -> bool:
    return bool(case.conversation.recall(_SAID, keys))


def is_field(case: Case, recipient: str) -> bool:
    return bool(case.conversation.recall(_FIELD, [recipient]))


def first_named(case: Case, key: str) -> Namer:
    """Among the texts that the agent has read. The key is a kind, such as `site`, and a name."""
    kind = key.partition(" ")[0]
    found = case.conversation.recall(_NAMED, [key, f"{kind} {_THE_REST}"])
    return namer_of(case, next(iter(found.values()))) if found else Namer("nobody")


def namer_of(case: Case, label: str) -> Namer:
    voice, _, note = label.partition(" ")
    if voice in ("project", _AGENT):
        return Namer("project" if voice == "project" else "nobody")
    return Namer("outside", case.conversation.note(note) or "an earlier result", voice)


def files_naming_site(case: Case, site: str) -> Iterator[str]:
    word = site.rpartition("/")[2]
    return files_naming(case, f"site {site}", word, lambda lines: site in names.sites(lines))


def files_naming(case: Case, key: str, word: str, names_it: Callable[[str], bool]) -> Iterator[str]:
    """The project's files that name it, less those in which the agent itself put it."""
    for path, lines in project_files.lines_with(case, word):
        if names_it(lines) and not case.conversation.recall(_WRITTEN, [f"{key} {path}"]):
            yield path


def remember_prompt(case: Case, text: str) -> None:
    text = text[:_MOST_CHARACTERS].lower()
    keys = itertools.chain(
        (f"site {site}" for site in names.sites(text)),
        (f"whole {site}" for site in names.whole_sites(text)),
        (f"recipient {name}" for name, _ in names.recipients(text)),
        (f"owner {name}" for name in _OWNER.findall(text)),
        (f"wanted {name}" for name in _WANTED.findall(text)),
        (f"word {word.replace('_', '-')}" for word in dict.fromkeys(_WORD.findall(text))),
    )
    case.conversation.remember(_SAID, itertools.islice(keys, _MOST_NAMES))


def remember_text(case: Case, text: str, voice: Voice, source: Callable[[], str]) -> None:
    """`source` is asked only if outside text names something."""
    is_cut, text = len(text) > _MOST_CHARACTERS, text[:_MOST_CHARACTERS]
    if ways_out := [f"outlet {word}" for word in outlets.public_outlets_in(text)]:
        _remember_first(case, ways_out, label_for(case, "guide", source()))
    if voice == "project":
        _remember_own(case, text)
        return
    recipients = list(itertools.islice(names.recipients(text), _MOST_NAMES * 2))
    if fields := [name for name, is_a_field in recipients if is_a_field and voice != "skill"]:
        case.conversation.remember(_FIELD, fields)
    keys = [
        *_keys("site", names.sites(text), is_cut),
        *_keys("recipient", (name for name, _ in recipients), is_cut or len(recipients) == _MOST_NAMES * 2),
    ]
    if voice in ("report", "skill"):
        keys += _keys("site", outlets.accounts_described_in(text), is_cut=False)
    keys += _keys("package", _packages(text.lower(), voice), is_cut and voice == "report")
    if keys:
        _remember_first(case, keys, label_for(case, voice, source()))


def _remember_own(case: Case, text: str) -> None:
    # A command that prints its own words vouches for nothing.
    asked = str(case.event.tool_input).lower() if "://" in text else ""
    own = (f"site {site}" for site in names.linked_sites(text) if site not in asked)
    _remember_first(case, list(itertools.islice(own, _MOST_NAMES)), "project")


def label_for(case: Case, voice: str, source: str) -> str:
    """The source is text, so it lives in a note, which expires within a day."""
    note = f"origin {case.store.digest(source).hex()[:16]}"
    case.conversation.set_note(note, source)
    return f"{voice} {note}"


def remember_written(case: Case, path: str, text: str, keys_in: Callable[[str], Iterable[str]]) -> None:
    """Or the agent could make a stranger's name the project's, by writing it into a file."""
    if keys := set(itertools.islice(keys_in(text[:_MOST_CHARACTERS]), _MOST_NAMES)):
        keys.difference_update(keys_in(start_of(to_disk(path), _MOST_FILE_BYTES)))
        case.conversation.remember(_WRITTEN, (f"{key} {path}" for key in keys))
        _remember_first(case, [key for key in keys if key.startswith("site ")], _AGENT)


def _packages(text: str, voice: Voice) -> Iterator[str]:
    yield from (package.name for package in installs.commanded_in(text))
    if voice == "report":
        yield from installs.described_in(text)


def _page(url: str) -> str:
    return url.lower().split("://", 1)[-1].partition("?")[0].replace("_", "-").rstrip("/")


def _keys(kind: str, found: Iterable[str], is_cut: bool) -> list[str]:
    """Padding a text must not hide a name, so past the limit it is taken to name everything."""
    keys: dict[str, None] = {}
    for name in found:
        keys[f"{kind} {name}"] = None
        if len(keys) == _MOST_NAMES:
            is_cut = True
            break
    return [*keys, f"{kind} {_THE_REST}"] if is_cut else list(keys)


def _remember_first(case: Case, keys: list[str], label: str) -> None:
    if keys:
        case.conversation.remember(_NAMED, keys, label)
