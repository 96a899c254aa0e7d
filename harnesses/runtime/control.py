"""Finds and stops the resident evaluator."""

import os
import signal
import time

from sentinel_core.locations import Locations

_PATIENCE_SECONDS = 2


def evaluator_pid(locations: Locations) -> int | None:
    if os.name != "posix":
        return None
    from harnesses.runtime import lock

    return lock.holder(str(locations.state))


def stop_evaluator(locations: Locations) -> None:
    """It finishes the calls that it has begun. The next hook starts a new one."""
    if not (pid := evaluator_pid(locations)):
        return
    from harnesses.runtime import lock

    for signal_number in (signal.SIGTERM, signal.SIGKILL):
        lock.signal_holder(str(locations.state), signal_number)
        give_up_at = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < give_up_at:
            if evaluator_pid(locations) != pid:
                return
            time.sleep(0.005)
