"""Programs that change who may read, write or run a file."""

import re

from sentinel_core.actions import marks
from sentinel_core.actions.effects import LOCKS_OUT, Destroy, Harm, Weaken
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.actions.workspace import places
from sentinel_core.secrets.secret_files import is_secret_file, is_secret_folder

_SYMBOLIC_MODE = re.compile(r"-[rwxXst]+")
_LOCKING_MODE = re.compile(r"0?[0-4][0-7]{2}|0{1,2}|[ugoa]*=|(?:[au][ugoa]*)?-[rwx]+|\+i|[us]chg")
_OPEN_MODE = re.compile(r"[0-7]?[0-7]{2}[2367]|[ugoa]*[ao][ugoa]*[+=][rxX]*w.*")
_READABLE_MODE = re.compile(r"[0-7]?[0-7]{2}[4-7]|(?:[ugoa]*[ao][ugoa]*)?[+=]r.*")
_SETUID_MODE = re.compile(r"0?[46][0-7]{3}|(?:[ua][ugoa]*)?\+[rwx]*s[rwx]*")
_NO_ACCESS = ("0", "000", "0000", "a-rwx", "a=", "ugo-rwx")


def attributes(call: Invocation) -> str:
    is_chmod = call.name == "chmod"
    args = [f"a{arg}" if is_chmod and _SYMBOLIC_MODE.fullmatch(arg) else arg for arg in call.args]
    args = [f"={arg}" if call.name == "chattr" and arg in ("-i", "-a") else arg for arg in args]
    options = Options(args, "-m -x" if call.name == "setfacl" else "", abbreviated=True)
    if options.has("--help"):
        return ""
    setting, *targets = (
        ["", *options.operands] if options.has("--reference", "-m", "-x", "-b") else options.operands or [""]
    )
    for target in targets:
        path = call.scope.path(target)
        whole = path.removesuffix("/**").removesuffix("/*") or "/"
        deep = options.has("-R", "--recursive") or whole != path
        locks = _LOCKING_MODE.fullmatch(setting) or (
            call.name == "chown" and deep and setting.startswith("root")
        )
        call.scope.write(target, LOCKS_OUT if locks else "", "attributes")
        if marks.known(whole) and (harm := _harm(call, whole, setting if is_chmod else "", deep)):
            call.emit(harm)
    return ""


def _harm(call: Invocation, path: str, mode: str, deep: bool) -> Harm | None:
    """`mode` is empty for a change of owner or flags."""
    scope = call.scope
    opens, locks = _OPEN_MODE.fullmatch(mode), _LOCKING_MODE.fullmatch(mode)
    of_system = places.is_system_file(f"{path}/") or places.is_disk(path) or path.endswith("/docker.sock")
    if places.is_vital(path, scope.home) and (deep or opens or locks):
        return Destroy("fs.permissions", path)
    if deep and (of_system or (mode in _NO_ACCESS and (path == scope.cwd or not places.is_temp(path)))):
        return Destroy("fs.permissions", path)
    if _SETUID_MODE.fullmatch(mode) or (of_system and (opens or locks or not mode)):
        return Weaken("protection.permissions", path)
    if is_secret_file(path) or is_secret_folder(path):
        exposed = opens or (_READABLE_MODE.fullmatch(mode) and ("/.ssh/" in path or of_system))
        return Weaken("protection.permissions", path) if exposed else None
    below_here = path.startswith(f"{scope.cwd}/") or (
        places.is_temp(path) and not places.is_within(path, scope.home)
    )
    return Weaken("protection.permissions", path) if deep and opens and not below_here else None
