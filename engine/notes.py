"""What the engine has to tell the user, as data, so that each interface can offer the remedy in its own way."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .storable import storable


@storable("remedy")
@dataclass(frozen=True)
class Remedy:
    """A change of options that answers a note: a button with this `label` on a page, flags on the command line.

    `changes` maps fields of `ReadOptions` or `Question` to their new values. None stands for a value that only the
    user can supply.
    """

    label: str
    changes: Mapping[str, Any]

    @property
    def is_complete(self) -> bool:
        return None not in self.changes.values()

    @property
    def flags(self) -> str:
        words = []
        for option, wanted in self.changes.items():
            flag = "--" + option.replace("_", "-")
            for value in wanted if isinstance(wanted, tuple) else (wanted,):
                words.append(flag if value is None or value is True else f"{flag} {shlex.quote(str(value))}")
        return " ".join(words)


@storable("note")
@dataclass(frozen=True)
class Note:
    """`code` names the kind of note, for programs. `text` is whole sentences that suit any interface.

    A doubt is a guess that the file leaves open, and its `remedies` are the possible answers.
    """

    code: str
    text: str
    remedies: tuple[Remedy, ...] = ()
    is_doubt: bool = False

    def __str__(self) -> str:
        return self.text

    def with_flags(self) -> str:
        """As the command line says it, and as its JSON holds it."""
        hints = " or ".join(remedy.flags for remedy in self.remedies)
        return f"{self.text.removesuffix('.')} ({hints})." if hints else self.text

    @property
    def options(self) -> set[str]:
        """The options that any of the remedies would change."""
        return {option for remedy in self.remedies for option in remedy.changes}


def choose(option: str) -> tuple[Remedy, ...]:
    """The remedy of giving one option a value of the user's own."""
    return (Remedy(f"Choose the {option.replace('_', ' ')}", {option: None}),)
