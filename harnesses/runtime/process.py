"""The evaluator's process, resident or one-shot. Arguments: serve|once|failed STATE POLICY HOME."""

import gc
import os
import sys
from pathlib import Path

_ONE_SHOT_MEMORY = 2 * 1024**3


def main() -> None:
    role, state, policy, home = sys.argv[1:5]
    if role == "serve":
        os.setsid()  # Before the slow imports: a host may end the hook's process group at any moment.
        os.closerange(3, 4096)
    gc.disable()  # Loading makes no garbage, and looking for it costs a tenth of the start.
    from harnesses.runtime.handler import Handler, read_message
    from sentinel_core.locations import Locations

    handler = Handler(Locations(Path(home), Path(policy), Path(state)))
    gc.freeze()
    gc.enable()
    if role == "serve":
        from harnesses.runtime.server import serve
        from sentinel_core.unsaved.keeper import keeper_of

        keeper_of(handler.locations).is_resident = True
        serve(handler)
        return
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (_ONE_SHOT_MEMORY, _ONE_SHOT_MEMORY))
    sys.stdout.buffer.write(handler.answer(read_message(sys.stdin.buffer), failed=role == "failed"))
