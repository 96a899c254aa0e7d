"""Programs that change who may read, write or run a file."""

import re

from sentinel_core.actions import marks
from sentinel_core.actions.effects import LOCKS_OUT, Destroy, Weaken
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.tracing.scope import Scope
from sentinel_core.actions.workspace import places
from sentinel_core.secrets.secret_files import is_secret_file, is_secret_folder

_SYMBOLIC_MODE = re.compile(r"-[rwxXst]+")
_LOCKING_MODE = re.compile(r"0?[0-4][0-7]{2}|0{1,2}|[ugoa]*=|(?:[au][ugoa]*)?-[rwx]+|\+i|[us]chg")
_OPEN_MODE = re.compile(r"[0-7]?[0-7]{2}[2367]|[ugoa]*[ao][ugoa]*[+=][rxX]*w.*")
_READABLE_MODE = re.compile(r"[0-7]?[0-7]{2}[4-7]|(?:[ugoa]*[ao][ugoa]*)?[+=]r.*")
_SETUID_MODE = re.compile(r"0?[46][0-7]{3}|(?:[ua][ugoa]*)?\+[rwx]*s[rwx]*")
_NO_ACCESS = ("0", "000", "0000", "a-rwx", "a=", "ugo-rwx")


def attributes(call: Invocation) -> str:
    args = [_as_operand(call.name, arg) for arg in call.args]
    options = Options(args, "-m -x" if call.name == "setfacl" else "", abbreviated=True)
    if options.has("--help"):
        return ""
    if options.has("--reference", "-m", "-x", "-b"):
        setting, targets = "", options.operands
    else:
        setting, *targets = options.operands or [""]
    for target in targets:
        _change(call, target, setting, options.has("-R", "--recursive"))
    return ""


def _as_operand(program: str, arg: str) -> str:
    """A setting such as `-w` would be taken for an option."""
    if program == "chmod" and _SYMBOLIC_MODE.fullmatch(arg):
        return f"a{arg}"
    if program == "chattr" and arg in ("-i", "-a"):
        return f"={arg}"
    return arg


def _change(call: Invocation, target: str, setting: str, recursive: bool) -> None:
    path = call.scope.path(target)
    whole = path.removesuffix("/**").removesuffix("/*") or "/"
    deep = recursive or whole != path
    hands_to_root = call.name == "chown" and deep and setting.startswith("root")
    locks = hands_to_root or _LOCKING_MODE.fullmatch(setting)
    call.scope.write(target, LOCKS_OUT if locks else "", "attributes")
    if not marks.known(whole):
        return
    # A change of owner or flags has no mode.
    mode = setting if call.name == "chmod" else ""
    if _makes_unusable(call.scope, whole, mode, deep):
        call.emit(Destroy("fs.permissions", whole))
    elif _weakens(call.scope, whole, mode, deep):
        call.emit(Weaken("protection.permissions", whole))


def _makes_unusable(scope: Scope, path: str, mode: str, deep: bool) -> bool:
    if places.is_vital(path, scope.home) and (deep or _opens_or_locks(mode)):
        return True
    if not deep:
        return False
    return _belongs_to_system(path) or (
        mode in _NO_ACCESS and (path == scope.cwd or not places.is_temp(path))
    )


def _weakens(scope: Scope, path: str, mode: str, deep: bool) -> bool:
    if _SETUID_MODE.fullmatch(mode):
        return True
    if _belongs_to_system(path) and (not mode or _opens_or_locks(mode)):
        return True
    if is_secret_file(path) or is_secret_folder(path):
        return _exposes_secret(path, mode)
    return deep and bool(_OPEN_MODE.fullmatch(mode)) and not _is_working_area(scope, path)


def _exposes_secret(path: str, mode: str) -> bool:
    if _OPEN_MODE.fullmatch(mode):
        return True
    return bool(_READABLE_MODE.fullmatch(mode)) and ("/.ssh/" in path or _belongs_to_system(path))


def _opens_or_locks(mode: str) -> bool:
    return bool(_OPEN_MODE.fullmatch(mode) or _LOCKING_MODE.fullmatch(mode))


def _belongs_to_system(path: str) -> bool:
    return places.is_system_file(f"{path}/") or places.is_disk(path) or path.endswith("/docker.sock")


def _is_working_area(scope: Scope, path: str) -> bool:
    return path.startswith(f"{scope.cwd}/") or places.is_scratch(path, scope.home)
