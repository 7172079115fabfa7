"""The classes that a saved analysis may contain, by tag. Opening a file builds nothing else."""

from collections.abc import Callable
from typing import TypeVar

CLASSES: dict[str, type] = {}
TAGS: dict[type, str] = {}
# The metadata of a dataclass field that is left out of saved files.
NOT_STORED = {"stored": False}

Class = TypeVar("Class", bound=type)


def storable(tag: str) -> Callable[[Class], Class]:
    """Allow a dataclass, NamedTuple or estimator in saved files. The class can be renamed or moved; its tag cannot.

    Fields hold None, numbers, text, numeric arrays, other storable objects, and tuples, lists or text-keyed dicts of
    these. docs/saved-format.md says how they may change.
    """

    def register(cls: Class) -> Class:
        if CLASSES.setdefault(tag, cls).__module__ != cls.__module__:
            raise TypeError(f"Two storable classes have the tag {tag!r}.")
        TAGS[cls] = tag
        return cls

    return register
