"""The forms of the `sentinel` command that an agent may run. Whatever is not listed here is vetoed."""

from collections.abc import Sequence

from msgspec import Struct

from sentinel_core.actions import marks
from sentinel_core.actions.tracing.options import Options


class Form(Struct, frozen=True):
    """Options are separated by spaces."""

    flags: str = ""
    valued: str = ""
    takes_operands: bool = False
    # The flag without which the command would write.
    needs: str = ""


# No option or operand makes these write.
_ALWAYS = {
    *("explain", "log", "replay", "rules", "status"),
    *("config get", "config path", "config show", "config validate", "judge check"),
}
_SCOPES = "--managed --project"
_FORMS = {
    "": Form("--version --show-completion"),
    "allow": Form("--list --json", needs="--list"),
    "approve": Form("--all --json"),
    "config": Form(),
    "demo": Form(valued="--project"),
    "doctor": Form("--json", takes_operands=True),
    "install": Form(
        f"--dry-run --all --follow-symlinks {_SCOPES}", "--config-dir --mode --root", True, needs="--dry-run"
    ),
    "judge": Form(),
    "mode": Form("--json"),
    "outbox": Form("--json", "--limit"),
    "plugin": Form(),
    "report": Form("--json", "--since --host"),
    "undo": Form("--dry-run --json --all --force --forget", "--to", True, needs="--dry-run"),
    "uninstall": Form(
        f"--dry-run --all --follow-symlinks --purge {_SCOPES}", "--config-dir --root", True, needs="--dry-run"
    ),
}
_UNDO_LIST = Form("--json --all")


def is_read_only(args: Sequence[str]) -> bool:
    if args and (args[0] in _ALWAYS or " ".join(args[:2]) in _ALWAYS):
        return True
    if _asks_for_help(args):
        return True
    if not all(map(_is_spelled_out, args)):
        return False
    if args and args[0] == "undo" and _fits(args[1:], _UNDO_LIST):
        return True
    if args and not args[0].startswith("-"):
        return args[0] in _FORMS and _fits(args[1:], _FORMS[args[0]])
    return _fits(args, _FORMS[""])


def _asks_for_help(args: Sequence[str]) -> bool:
    for arg in args:
        if arg in ("--help", "-h"):
            return True
        if arg.startswith("-") or not _is_spelled_out(arg):
            return False  # It could take `--help` as its value.
    return False


def _is_spelled_out(arg: str) -> bool:
    """An unknown word or a glob could turn out to be any option."""
    return marks.known(arg) and set(arg).isdisjoint("*?[")


def _fits(args: Sequence[str], form: Form) -> bool:
    options = Options(args, form.valued)
    if options.operands and not form.takes_operands:
        return False
    if form.needs and not options.has(form.needs):
        return False
    allowed = f"{form.flags} {form.valued}".split()
    return all(name in allowed for name, _ in options.given)
