"""The parts of a date that serve as predictors."""

from collections.abc import Callable

import pandas as pd

_WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]

PARTS: dict[str, Callable[[pd.Series], pd.Series]] = {
    "year": lambda dates: dates.dt.year.astype(float),
    "month": lambda dates: dates.dt.month.astype(float),
    "day": lambda dates: dates.dt.day.astype(float),
    "weekday": lambda dates: pd.Series(
        pd.Categorical.from_codes(dates.dt.day_of_week.fillna(-1).astype(int), _WEEKDAYS), index=dates.index
    ),
    "hour": lambda dates: dates.dt.hour.astype(float),
}


def varying_parts(dates: pd.Series) -> tuple[str, ...]:
    """The parts that differ between rows, or the year alone where none does."""
    present = dates.dropna()
    # At random, since every 24th row of an hourly table has the same hour.
    drawn = present.sample(min(len(present), 5000), random_state=0)
    return tuple(part for part, extract in PARTS.items() if extract(drawn).nunique() > 1) or ("year",)
