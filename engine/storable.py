"""The list of classes that a saved analysis may contain. Opening a file builds nothing else."""

from typing import TypeVar

STORABLE: dict[str, type] = {}

Class = TypeVar("Class", bound=type)


def storable(cls: Class) -> Class:
    """Allow a dataclass, NamedTuple or estimator in saved files, under its bare class name.

    The name and the fields are thereby part of the file format. Fields hold None, numbers, text,
    numeric arrays, other storable objects, and tuples, lists or text-keyed dicts of these.
    """
    if STORABLE.setdefault(cls.__name__, cls).__module__ != cls.__module__:
        raise TypeError(f"Two storable classes are named {cls.__name__}.")
    return cls
