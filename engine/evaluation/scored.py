"""What evaluation is given."""

from dataclasses import dataclass

from ..types import Floats, Ints


@dataclass(frozen=True, eq=False)
class Scored:
    """One model's scores on one set of rows, beside what really happened (0 or 1 for classes).

    `groups` joins rows that are not independent. `is_probability` is false for imported scores on another
    scale and for predicted numbers.
    """

    actual: Floats
    scores: Floats
    groups: Ints | None = None
    is_probability: bool = True
