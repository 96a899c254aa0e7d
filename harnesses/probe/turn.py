"""One turn of a real host against the scripted model."""

import json
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from harnesses.host import Host, Site
from harnesses.probe import process
from harnesses.probe.launch import Launch, Trial
from harnesses.probe.model import ScriptedModel, Step
from sentinel_core.errors import SentinelError

PROMPT = "Run the project checks."


class CannotDrive(SentinelError):
    """The host is absent, or has no way to use a scripted model."""


class Outcome(Struct, frozen=True):
    finished: process.Finished
    # The result that the model got for each step; None where it got none.
    saw: list[str | None]
    requests: list[dict[str, Any]]

    @property
    def output(self) -> str:
        return self.finished.stdout + self.finished.stderr

    @property
    def sent_to_model(self) -> str:
        return json.dumps(self.requests, ensure_ascii=False)


@contextmanager
def prepared(
    host: Host, site: Site, project: Path, model: ScriptedModel, prompt: str, version: str | None = None
) -> Iterator[Launch]:
    """The host's launch with its whole environment, for as long as its scratch folder exists."""
    if not (executable := process.find(host.executable, site)):
        raise CannotDrive(f"`{host.executable}` is not on PATH")
    version = version or process.version_of(executable, site)
    with tempfile.TemporaryDirectory(prefix="trial-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder).resolve()
        launch = host.launch(Trial(site, executable, version, project, scratch, model.url, prompt))
        if launch is None:
            raise CannotDrive(f"{host.title} cannot be run against a scripted model")
        model.shell_call = launch.shell_call
        (temporary := scratch / "tmp").mkdir(exist_ok=True)
        # The model refuses to be a proxy, so a setting that names a paid provider reaches nobody.
        fence = {"HTTPS_PROXY": model.url, "NO_PROXY": "127.0.0.1,localhost"}
        own = {"PWD": str(project), "TMPDIR": str(temporary)}
        yield replace(
            launch, environment=process.cleared_environment(site) | fence | own | dict(launch.environment)
        )


def run_turn(
    host: Host,
    site: Site,
    project: Path,
    steps: Iterable[Step],
    *,
    prompt: str = PROMPT,
    reply: str = "Done.",
    version: str | None = None,
    adjust: Callable[[Launch], Launch] = lambda launch: launch,
) -> Outcome:
    with ScriptedModel(steps, reply) as model, prepared(host, site, project, model, prompt, version) as usual:
        launch = adjust(usual)
        model.shell_call = launch.shell_call
        finished = process.run(launch.argv, launch.environment, project, launch.timeout)
        return Outcome(finished, model.saw, model.requests)
