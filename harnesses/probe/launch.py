"""What a plugin is told about a trial run, and what it answers."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from harnesses.host import Site
from harnesses.reading.settings import whole_file

ToolCall = tuple[str, Any]


class Trial(Struct, frozen=True):
    site: Site
    executable: Path
    # As the host's `--version` printed it.
    version: str
    project: Path
    # For the run's own settings and sessions: a trial changes none of the user's.
    scratch: Path
    # The scripted model's root, such as http://127.0.0.1:8123.
    model_url: str
    prompt: str

    def copy_of_root(self, folder: str, *names: str) -> Path:
        """A config folder for this run, holding those of the user's files that decide whether hooks run."""
        copy = self.scratch / folder
        copy.mkdir(parents=True, exist_ok=True)
        for name in names:
            if (original := self.site.root / name).is_file():
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                (copy / name).write_bytes(whole_file(original))
        return copy


class Launch(Struct, frozen=True):
    argv: list[str]
    # Added to a cleared environment that has only HOME, PATH and the like.
    environment: Mapping[str, str]
    # The name and arguments with which the model asks this host to run a shell command.
    shell_call: Callable[[str], ToolCall]
    api: Literal["anthropic", "openai-responses", "openai-chat", "gemini"]
    timeout: float = 120
