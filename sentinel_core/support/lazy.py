"""`cached_property` without a lock."""

import sys

if sys.version_info >= (3, 12):
    from functools import cached_property as cached_property
else:
    import functools
    from collections.abc import Callable
    from contextlib import nullcontext
    from typing import Any, TypeVar

    _Value = TypeVar("_Value")

    class cached_property(functools.cached_property[_Value]):
        """In 3.11 all instances share one lock, so a slow call would hold up every other."""

        def __init__(self, func: Callable[[Any], _Value]) -> None:
            super().__init__(func)
            self.lock = nullcontext()
