"""Carries a fact from one hook call to a later one, for as long as the evaluator stays up."""

import threading

_LIMIT = 1024


class Recent:
    def __init__(self) -> None:
        self._values: dict[str, str] = {}
        self._lock = threading.Lock()

    def get(self, key: str) -> str:
        return self._values.get(key, "")

    def put(self, key: str, value: str) -> None:
        with self._lock:
            self._values.pop(key, None)
            self._values[key] = value
            if len(self._values) > _LIMIT:
                del self._values[next(iter(self._values))]
