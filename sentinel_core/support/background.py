"""Runs a function beside its caller, who can stop waiting for it."""

import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Background(Generic[T]):
    """Starts at once, in a daemon thread: unlike a pool's worker, one that hangs cannot delay the exit."""

    def __init__(self, function: Callable[[], T]) -> None:
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._run, args=(function,), daemon=True)
        self._thread.start()

    def result(self, deadline: float) -> T:
        """Raises what the function raised, or `TimeoutError` once `time.monotonic()` passes the deadline."""
        self._thread.join(max(0.0, deadline - time.monotonic()))
        if self._thread.is_alive():
            raise TimeoutError
        if self._error:
            raise self._error
        return self._value

    def _run(self, function: Callable[[], T]) -> None:
        try:
            self._value = function()
        except Exception as error:
            self._error = error
