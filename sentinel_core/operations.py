"""What a tool call asks for, whatever the host calls the tool. Paths are as the agent wrote them."""

from typing import Any, Literal

from msgspec import Struct


class Shell(Struct, frozen=True):
    """A command line, or text typed into a running shell."""

    command: str
    dialect: Literal["posix", "powershell", "cmd"] = "posix"
    cwd: str = ""
    # The host raises no event for what is later typed into the running command.
    unwatched_input: bool = False


class Code(Struct, frozen=True):
    """A program given to a code-mode tool."""

    language: Literal["python", "javascript"]
    source: str


class ReadFiles(Struct, frozen=True):
    paths: tuple[str, ...]


class Search(Struct, frozen=True):
    """A listing or search; `shows_lines` if it prints what files hold and not only their names."""

    paths: tuple[str, ...] = ()
    pattern: str = ""
    glob: str = ""
    shows_lines: bool = False


class WriteFile(Struct, frozen=True):
    path: str
    content: str


class EditFile(Struct, frozen=True):
    path: str
    old_text: str
    new_text: str


class DeleteFile(Struct, frozen=True):
    path: str


class Patch(Struct, frozen=True):
    """A `*** Begin Patch` text or a unified diff."""

    text: str


class Fetch(Struct, frozen=True):
    """A web request or search. The URLs and the query leave the machine."""

    urls: tuple[str, ...] = ()
    query: str = ""


class Remember(Struct, frozen=True):
    """Text that will instruct later conversations: a memory, a skill, a scheduled prompt."""

    text: str


class SendMessage(Struct, frozen=True):
    destination: str
    text: str


class Bookkeeping(Struct, frozen=True):
    """Touches nothing by itself: a to-do list, a question, starting a subagent whose calls are hooked."""


class OtherTool(Struct, frozen=True):
    """An MCP tool, or any tool that Sentinel does not know."""

    name: str
    arguments: dict[str, Any]
    server: str = ""


Operation = (
    Shell
    | Code
    | ReadFiles
    | Search
    | WriteFile
    | EditFile
    | DeleteFile
    | Patch
    | Fetch
    | Remember
    | SendMessage
    | Bookkeeping
    | OtherTool
)
