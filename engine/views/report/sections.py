"""The report's further sections, and those of them that follow from the scores alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ...evaluation import tables
from ...evaluation.evaluation import Candidate, Evaluation
from ..comparison import reliability_figure
from ..regression import banded_picture
from ..theme import Picture


@dataclass(frozen=True)
class Section:
    """A heading, the answer in words, and then any table of text and any pictures."""

    title: str
    answer: str = ""
    table: pd.DataFrame | None = None
    pictures: Sequence[Picture] = ()


def score_sections(evaluation: Evaluation, model: Candidate) -> list[Section]:
    if evaluation.task == "regression":
        return [Section("The predictions in pictures", pictures=[banded_picture(evaluation)])]
    part = evaluation.roles.judging
    bands = tables.bands_sentence(evaluation, model, part), tables.bands(evaluation, model, part)
    check, pictures = tables.calibration_of(evaluation, model, part), []
    if check.is_probability:
        curves = {model.name: tables.reliability_of(evaluation, model, part, False)}
        figure = reliability_figure(curves, {model.name: model.colour}, evaluation.subject.positive_name)
        pictures.append(Picture(f"{model.name}: what it says against what happened", figure))
    return [
        Section("Score bands", *bands),
        Section("Are the probabilities right?", f"{model.name}: {check.sentence}", pictures=pictures),
    ]
