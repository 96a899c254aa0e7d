"""The declaration of what a program does. Patterns are written as `command_line` describes."""

from msgspec import Struct

_ELSEWHERE = ("backup.", "cloud.", "cluster.", "infrastructure.", "queue.", "service.delete", "storage.")


class Program(Struct, frozen=True):
    names: str
    # The rule that it meets when it destroys something.
    rule: str = "service.delete"
    # Whether a subcommand such as `delete` or `purge` destroys even where `destroys` does not list it.
    by_verb: bool = True
    # It is no client of a service, so what it prints may come from its input.
    local: bool = False
    # Options whose value could be taken for a subcommand.
    valued: str = ""
    # It runs the project's tasks, whose names are all that can be seen of them.
    runs_tasks: bool = False
    # The option that says where it publishes. A registry on this machine is for trying a release out.
    registry_option: str = ""

    # The first of these that fits settles it: uses that only look, and changes that lose nothing.
    reads: str = ""
    harmless: str = ""

    destroys: str = ""
    # Losses of another kind than its `rule` names: a database's rows, or something on a hosted service.
    resets: str = ""
    deletes: str = ""
    # Changes infrastructure without showing the plan first.
    applies: str = ""
    # The same, if the question that it asks is answered from a pipe.
    asks_first: str = ""
    # Takes a running service away from its users.
    halts: str = ""
    # Moves money.
    pays: str = ""
    publishes: str = ""
    withdraws: str = ""
    # Opens something to everyone, or switches off a safeguard or an audit trail.
    weakens: str = ""
    prints_secret: str = ""

    # Runs the command that follows: here, or on another machine.
    runs: str = ""
    runs_remotely: str = ""
    # An option of its own that holds that command.
    command_option: str = ""
    # Runs the command after `--`, in a container made for it.
    runs_in_new: str = ""
    # Its arguments and input are SQL, or code for an application's console.
    sql: str = ""
    console: str = ""
    # Makes the HTTP request that its arguments spell out.
    api: str = ""
    # Copies its operands to the last one, like `cp`; sends all its operands and input.
    copies: str = ""
    uploads: str = ""
    # Pushes the repository that it runs in to a new remote.
    pushes: str = ""

    @property
    def is_client(self) -> bool:
        """Whether what it changes is usually on another machine."""
        return not self.local and self.rule.startswith(_ELSEWHERE)
