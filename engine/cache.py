"""Keeps costly figures for as long as their owner lives."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

MOST_VALUES = 256

Value = TypeVar("Value")


class Cache:
    """The least recently used values go first. Threads may share it."""

    def __init__(self) -> None:
        self._values: OrderedDict[Hashable, Any] = OrderedDict()
        self._latest: dict[str, tuple[Hashable, Any]] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
                return self._values[key]
        value = compute()
        with self._lock:
            self._values[key] = value
            if len(self._values) > MOST_VALUES:
                self._values.popitem(last=False)
        return value

    def latest(self, name: str, key: Hashable, compute: Callable[[], Value]) -> Value:
        """For a value so large that only the one with the latest `key` is worth keeping."""
        kept = self._latest.get(name)
        if kept is None or kept[0] != key:
            kept = self._latest[name] = (key, compute())
        return kept[1]
