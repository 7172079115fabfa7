"""A row that the user has put in the report."""

from dataclasses import dataclass

from ..storable import storable


@storable("reported-row")
@dataclass(frozen=True)
class ReportedRow:
    """It is explained by the model with this `key`, and lapses while there is none.

    `cells` are the row's own, as plain values, since it may come from a file that is not kept. `position` is its
    place in the dataset, if it has one.
    """

    key: str
    title: str
    cells: dict[str, float | str | None]
    position: int | None = None
