import math
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.inspection.phrasing import Phrasing
from engine.models.rules import Condition
from engine.models.schema import Schema

X = pd.DataFrame(
    {
        "year": [2022.0, 2023, 2024, 2025, 2025, 2025],
        "dose": [1e-8, 5e-8, 6e-8, 1e-7, 1, np.nan],
        "month": ["may", "dec", "Feb", "unknown", "sept", "jan"],
        "day": ["Sunday", "Friday", "Monday", "Tuesday", "Saturday", "Sunday"],
        "n": np.arange(6),
    }
)
PHRASING = Phrasing(Schema.learn(X), X)


def among(name, *levels):
    feature = X.columns.get_loc(name)
    return Condition(feature, codes=tuple(sorted(map(PHRASING.schema.features[feature].levels.index, levels))))


@pytest.mark.parametrize(
    ("condition", "text"),
    [
        (Condition(0, low=2023.5, missing=True), "year ≥ 2024"),
        (Condition(0, 2022.5, 2023.5), "year is 2023"),
        (Condition(4, 1500.5, 2500), "1,501 ≤ n ≤ 2,500"),
        (Condition(1, high=5.49e-8, missing=True), "dose ≤ 0.0000000549 (or missing)"),
        (among("month", "dec", "Feb", "sept"), "month is Feb, sept or dec"),
        (among("month", "dec", "Feb", "sept", "may"), "month is not jan or unknown"),
        (among("day", "Sunday", "Friday"), "day is Friday or Sunday"),
    ],
)
def test_a_condition_reads_as_its_column_is_written(condition, text):
    assert PHRASING.condition(condition) == text


@given(st.integers(-40, 40), st.integers(1, 40), st.sampled_from(["low", "high", "both"]))
def test_the_words_hold_for_the_same_whole_numbers(start, width, sides):
    low, high = (-math.inf if sides == "high" else start / 4), (math.inf if sides == "low" else (start + width) / 4)
    condition, values = Condition(4, low, high), np.arange(-25.0, 25)
    words = re.sub("[≤≥]| is ", lambda sign: {"≤": "<=", "≥": ">="}.get(sign[0], "=="), PHRASING.condition(condition))
    assert list(pd.DataFrame({"n": values}).eval(words)) == list(condition.holds(np.tile(values[:, None], 5)))
