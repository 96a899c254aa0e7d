"""The evaluator's process. Arguments: serve|serve-large|once|failed STATE POLICY HOME FOLDER."""

import gc
import os
import sys
from pathlib import Path

_MOST_MEMORY = 2 * 1024**3
# One that takes large payloads soon gives its memory back.
_IDLE_SECONDS = {"serve": 30 * 60, "serve-large": 60}


def main() -> None:
    role, state, policy, home, folder = sys.argv[1:6]
    if role in _IDLE_SECONDS and sys.platform != "win32":
        os.setsid()  # Before the slow imports: a host may end the hook's process group at any moment.
        os.closerange(3, 4096)
    if role != "serve" and sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    gc.disable()  # Loading makes no garbage, and looking for it costs a tenth of the start.
    from harnesses.runtime.handler import Handler, read_message
    from sentinel_core.locations import Locations

    handler = Handler(Locations(Path(home), Path(policy), Path(state)))
    gc.freeze()
    gc.enable()
    if role in _IDLE_SECONDS:
        from harnesses.runtime.server import serve
        from sentinel_core.unsaved.keeper import keeper_of

        keeper_of(handler.locations).is_resident = role == "serve"  # One watcher of each project is enough.
        serve(handler, Path(state, folder), _IDLE_SECONDS[role])
    else:
        sys.stdout.buffer.write(handler.answer(read_message(sys.stdin.buffer), failed=role == "failed"))
