"""A parsed command line, reduced to what decides its effects."""

from msgspec import Struct


class Literal(Struct, frozen=True):
    text: str
    quoted: bool


class Parameter(Struct, frozen=True):
    """`$name` or `${prefix name[index] operator operand}`."""

    name: str
    quoted: bool
    prefix: str = ""
    index: str = ""
    operator: str = ""
    operand: "Word" = ""


class Substitution(Struct, frozen=True):
    """`opener` is `$(`, `<(` or `>(`."""

    body: "Node"
    opener: str
    quoted: bool


class Arithmetic(Struct, frozen=True):
    inner: "Word"


Part = Literal | Parameter | Substitution | Arithmetic
# A plain string needs no expansion.
Word = str | tuple[Part, ...]


class Assignment(Struct, frozen=True):
    name: str
    values: tuple[Word, ...]
    is_array: bool = False
    appends: bool = False


class Redirect(Struct, frozen=True):
    """A here-document has the operator `<<<`, and its text as the target."""

    descriptor: str
    operator: str
    target: Word


class Command(Struct):
    assignments: list[Assignment] = []
    words: list[Word] = []
    redirects: list[Redirect] = []


class Pipeline(Struct, frozen=True):
    stages: list["Node"]


class Steps(Struct, frozen=True):
    """Each step with the operator that follows it: `;`, `&`, `&&` or `||`."""

    steps: list[tuple["Node", str]]


class Subshell(Struct, frozen=True):
    body: "Node"


class Redirected(Struct, frozen=True):
    body: "Node"
    redirects: list[Redirect]


class If(Struct, frozen=True):
    """Conditions with their bodies; `else` has no condition."""

    branches: list[tuple["Node | None", "Node"]]


class Case(Struct, frozen=True):
    subject: Word
    branches: list[tuple[list[Word], "Node"]]


class For(Struct, frozen=True):
    name: str
    values: list[Word]
    body: "Node"


class While(Struct, frozen=True):
    condition: "Node"
    body: "Node"
    until: bool = False


class Function(Struct, frozen=True):
    name: str
    body: "Node"


Node = Command | Pipeline | Steps | Subshell | Redirected | If | Case | For | While | Function
