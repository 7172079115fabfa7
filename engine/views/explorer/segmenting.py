"""What the explorer is told about segments."""

from dataclasses import asdict
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype, is_string_dtype

from ...evaluation import thresholds
from ...evaluation.decisions import Segmenting
from ...evaluation.disparity import disparity_of
from ...evaluation.evaluation import Evaluation
from ...evaluation.segments import MOST_SEGMENTS


def segment_columns(evaluation: Evaluation, part: str) -> list[str]:
    """The first is shown unasked, so predictors with a few levels lead, and identifiers come last."""
    dtypes, subject = dict(evaluation.sets[part].table.dtypes), evaluation.subject
    predictors = set(subject.predictors)

    def rank(name: str) -> tuple[bool, bool, bool]:
        is_category = isinstance(dtypes[name], pd.CategoricalDtype)
        has_few = is_category and len(dtypes[name].categories) <= MOST_SEGMENTS
        return is_string_dtype(dtypes[name]), not has_few, name not in predictors

    return sorted((name for name in dtypes if name != subject.target), key=rank)


def segments_data(evaluation: Evaluation, part: str, asked: Segmenting | None) -> dict[str, Any] | None:
    """None where nothing was asked, or these rows lack the column."""
    table = evaluation.sets[part].table
    if asked is None or asked.column not in table or asked.column == evaluation.subject.target:
        return None
    model = thresholds.chosen_model(evaluation)
    threshold = thresholds.threshold_of(evaluation, model).value
    disparity = disparity_of(evaluation, model, part, threshold, asked)
    numbers = disparity.numbers()
    return {
        "asked": asdict(asked),
        "takesEdges": is_numeric_dtype(table[asked.column]),
        "isReported": asked in evaluation.decisions.reported_segments,
        "key": model.key,
        "model": model.name,
        "part": part,
        "threshold": threshold,
        "sentence": disparity.sentence,
        "rows": numbers.astype(object).where(numbers.notna(), None).to_dict("records"),
    }
