"""Keeps costly figures for as long as their dataset lives."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from ..data.dataset import Dataset

MOST_VALUES = 256

Value = TypeVar("Value")

_memos: WeakKeyDictionary[Dataset, OrderedDict[Hashable, Any]] = WeakKeyDictionary()
_lock = threading.Lock()


def remember(dataset: Dataset, key: Hashable, compute: Callable[[], Value]) -> Value:
    """The least recently used values go first. A value must not refer to the dataset, or it would never go."""
    with _lock:
        memo = _memos.setdefault(dataset, OrderedDict())
        if key in memo:
            memo.move_to_end(key)
            return memo[key]
    value = compute()
    with _lock:
        memo[key] = value
        if len(memo) > MOST_VALUES:
            memo.popitem(last=False)
    return value
