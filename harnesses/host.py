"""The `Protocol` behind which every host plugin stands, and what a plugin declares."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol

from msgspec import Struct

from harnesses.call import Call, Reply, Request
from sentinel_core.event import Stage, Turn
from sentinel_core.protections import Protections

if TYPE_CHECKING:
    from harnesses.probe.launch import Launch, Trial

ScopeName = Literal["user", "managed", "project", "export"]


class Abilities(Struct, frozen=True, kw_only=True):
    """What the host lets a guard do. The host table in the docs is checked against these."""

    prompt: Literal["veto", "observe"]
    block: bool = True
    ask: Literal["yes", "some", "no"]
    replace: Literal["yes", "some", "no"]
    notify: Literal["yes", "some", "no"]
    # How the user gives Sentinel a command inside the agent: "/sentinel", a phrase, or "" for no way.
    command: str
    # The command line that continues a conversation, with `{}` for its id.
    resume: str = ""


class OwnFile(Struct, frozen=True):
    """A file that is Sentinel's alone. Its text must contain the word "sentinel"."""

    path: Path
    # Relative to the `templates` package, or "package:path" for an outside plugin.
    template: str
    variables: Mapping[str, Any] = {}
    executable: bool = False


class SharedFile(Struct, frozen=True):
    """A file of the user's into which the template, rendered as JSON, is merged.

    Objects are merged, list items are appended, and other values are set.
    """

    path: Path
    template: str
    syntax: Literal["json", "jsonc", "json5", "yaml", "toml"]
    variables: Mapping[str, Any] = {}
    # Key paths of lists to extend only where they exist: a new allow list would shut others out.
    only_if_present: tuple[tuple[str, ...], ...] = ()
    # Key paths that the host requires: set if absent, and left while anything else needs the file.
    required: tuple[tuple[str, ...], ...] = ()
    # The host drops a file that starts with a byte-order mark.
    rejects_bom: bool = False


class Site(Struct, frozen=True):
    """One config folder of one host, as seen from the user's shell."""

    root: Path
    home: Path
    launcher: Path
    environment: Mapping[str, str] = {}
    windows: bool = False
    # Other than "user" only for `exports`, and where the plugin's `scopes` allow it.
    scope: ScopeName = "user"


class Scopes(Struct, frozen=True, kw_only=True):
    """A plugin's optional `scopes`: where else its host reads hooks. `files` and `faults` get those sites."""

    # The system-wide config folder, by `sys.platform`. Linux's serves where no other is given.
    system: Mapping[str, str] = {}
    # Why `install --managed` is refused. Empty if hooks there hold against users and projects.
    not_managed: str = "it has no system-wide hooks"
    # The config folder in a repository.
    project: str = ""
    # Patterns, below each scope's folder, of the files that can hold other hooks.
    hook_files: Mapping[ScopeName, tuple[str, ...]] = {}
    # The setting, in one of the managed files among those, with which no other scope's hooks run.
    managed_only: str = ""


class Fault(Struct, frozen=True):
    """A reason, found in the host's own settings, why it would not run the hook."""

    kind: Literal["untrusted", "switched off", "broken config"]
    cause: str
    cure: str


class Host(Protocol):
    """Plugins are imported on the hook's cold path: import what only the CLI needs inside the methods."""

    name: str
    title: str
    executable: str
    tested_versions: tuple[str, ...]
    abilities: Abilities
    # The hooks, by the name that follows the host's on the launcher's command line.
    events: Mapping[str, Stage]
    # What the user must still do after `install`, such as a restart or a trust step.
    next_step: str

    def roots(self, home: Path, environment: Mapping[str, str]) -> list[Path]:
        """The config folder that the host would use, then those of its other profiles."""

    def files(self, site: Site) -> list[OwnFile | SharedFile]:
        """What to install. Templates also get the variables of `harnesses.runtime.launcher.variables`."""

    def exports(self, site: Site) -> list[OwnFile]:
        """This host's part of the folder, `site.root`, that `sentinel plugin export` renders."""

    def protections(self, root: Path) -> Protections: ...

    def decode(self, request: Request) -> Call | None:
        """None if there is nothing to judge. Raises `InvalidInput` for a payload of the wrong shape."""

    def encode(self, event_name: str, reply: Reply, call: Call | None) -> str:
        """The hook's whole output. There is no call if the payload was unreadable or needed no judging."""

    def transcripts(self, root: Path, home: Path) -> Iterable[Path]: ...

    def turns(self, lines: Iterable[bytes]) -> Iterator[Turn]:
        """Stream a transcript, skipping torn lines."""

    def faults(self, site: Site, project: Path) -> list[Fault]: ...

    def sample(self, command: str, cwd: Path) -> tuple[str, dict[str, Any]]:
        """The event name and payload with which the host would propose a shell command."""

    def launch(self, trial: "Trial") -> "Launch | None":
        """How to run the real host against the scripted model; None where that cannot be done."""
