"""A bounded memo for work done once per distinct word."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key", str, bytes)
Value = TypeVar("Value")

_MOST_ENTRIES = 300_000
_LONGEST_KEY = 64


class Memo(dict[Key, Value]):
    """`memo[key]` is `function(key)`. A hit is a plain dict lookup, about twice as fast as `lru_cache`."""

    def __init__(self, function: Callable[[Key], Value]) -> None:
        self._function: Callable[[Key], Value] = function

    def __missing__(self, key: Key) -> Value:
        value = self._function(key)
        if len(key) <= _LONGEST_KEY:
            if len(self) >= _MOST_ENTRIES:
                self.clear()
            self[key] = value
        return value
