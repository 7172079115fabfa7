"""The explorer for scores that the user already has."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..analysis.opening import open_file
from ..analysis.state import AnalysisState
from ..data.dataset import Question
from ..data.source import ReadOptions
from ..errors import InputError
from ..evaluation.arrays import checked_scores
from ..evaluation.business import Costs
from ..evaluation.decisions import Decisions
from ..evaluation.evaluation import Candidate, Evaluation, Roles, Subject
from ..evaluation.predictions import Predictions
from ..evaluation.spelling import parse_rule
from ..evaluation.thresholds import amount_column, guarantee_shortfall
from ..palette import model_colour
from ..types import Floats
from ..wording import free_name, listing
from .frames import as_source
from .view import View


def explore(
    actual: ArrayLike,
    scores: ArrayLike | Mapping[str, ArrayLike] | pd.DataFrame,
    data: pd.DataFrame | None = None,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    rule: str | float | None = None,
    *,
    positive: object = None,
    costs: Costs | None = None,
) -> View:
    """Judge your own scores on all the rows given. In a notebook, the result shows the live explorer.

    Parameters
    ----------
    actual : array
        What happened to each row: 0 and 1, or any two labels.
    scores : array, dict of arrays or DataFrame
        Each model's scores, higher for more likely, on rows that it was not trained on. The two columns that
        `predict_proba` returns will do. Rows are matched by position.
    data : DataFrame, optional
        Other columns of the same rows, for costs that depend on a column and for the dashboard's segments.
    weights : array, optional
        How many cases each row stands for.
    groups : array, optional
        Joins rows that are not independent, such as one patient's, which widens the intervals.
    rule : str or float, optional
        The threshold rule, such as "recall:0.8". By default "youden", or "cost" where there are costs.
    positive : optional
        The label to catch. By default 1 or True, and among other labels the rarer.
    costs : Costs, optional
        What each outcome costs.

    Returns
    -------
    View

    Examples
    --------
    >>> from skewlens import explore
    >>> view = explore([0, 0, 1, 0, 1, 0], {"mine": [0.1, 0.3, 0.8, 0.6, 0.5, 0.2]}, rule="recall:1")
    >>> mine = view.results()["models"]["mine"]
    >>> mine["threshold"], mine["tp"], mine["fp"]
    (0.4, 2, 1)
    """
    if np.ndim(actual) != 1:
        raise InputError("The outcomes must be one column, with a value for each row.")
    outcomes = pd.Series(actual).reset_index(drop=True)
    target, (other, caught) = str(outcomes.name or "outcome"), _classes(outcomes, positive)
    labels, column = (outcomes == caught).to_numpy(dtype=float), sorted([other, caught]).index(caught)
    named = scores.items() if isinstance(scores, Mapping | pd.DataFrame) else [("scores", scores)]
    scored = {str(name): checked_scores(labels, _one_column(each, column), groups, weights) for name, each in named}
    table = pd.DataFrame() if data is None else pd.DataFrame(data).rename(columns=str).reset_index(drop=True)
    if not scored or (data is not None and len(table) != len(labels)):
        raise InputError(f"There are {len(labels):,} outcomes; give at least one model's scores, and data as long.")

    first = next(iter(scored.values()))
    by_key = {name: each.scores for name, each in scored.items()}
    rows = Predictions("all rows", "given", labels, by_key, np.arange(len(labels)), table, first.weights, first.groups)
    models = tuple(
        Candidate(name, name, model_colour(place), bool(each.min() >= 0 and each.max() <= 1))
        for place, (name, each) in enumerate(by_key.items())
    )
    subject = Subject(target, target, f"{target} = {caught}", f"{target} = {other}")
    decisions = Decisions(rule=str(("youden" if costs is None else "cost") if rule is None else rule), costs=costs)
    evaluation = Evaluation("classification", subject, models, {"test": rows}, Roles("test", "test", "test"), decisions)
    if (wanted := decisions.terms.costs.amount_column) != amount_column(evaluation):
        raise InputError(f"The costs need a column of numbers called {wanted!r} in data.")
    if (parsed := parse_rule(decisions.rule)).is_guaranteed and (shortfall := guarantee_shortfall(evaluation, parsed)):
        raise InputError(shortfall)
    return View(evaluation, partial(_as_analysis, evaluation))


def _classes(outcomes: pd.Series, positive: object) -> tuple[Any, Any]:
    """The other label, and the one to catch."""
    sizes = outcomes.value_counts()
    labels = sizes[sizes > 0].index.tolist()
    found = listing([repr(label) for label in labels])
    if len(labels) != 2 or outcomes.isna().any():
        blanks = " and blanks" * int(outcomes.isna().any())
        raise InputError(f"The outcomes must be two labels, such as y == 'fraud', but they hold {found}{blanks}.")
    if positive is None:
        positive = 1 if set(labels) in ({0, 1}, {-1, 1}) else labels[-1]
    if positive not in labels:
        raise InputError(f"No outcome is {positive!r}: they are {found}.")
    place = labels.index(positive)
    return labels[1 - place], labels[place]


def _one_column(scores: Any, column: int) -> ArrayLike:
    """scikit-learn's probabilities have a column for each class, in sorted order."""
    if np.ndim(scores) == 2 and (width := np.shape(scores)[1]) <= 2:
        return np.asarray(scores)[:, min(column, width - 1)]
    return scores


def _as_analysis(evaluation: Evaluation) -> AnalysisState:
    """The same rows as a table with columns of scores, which can be saved and opened in the dashboard."""
    rows, subject = evaluation.judged, evaluation.subject
    prefix = f"{subject.target} = "
    caught, other = subject.positive_name.removeprefix(prefix), subject.negative_name.removeprefix(prefix)
    columns: dict[str, Floats | np.ndarray] = dict(rows.scores)

    def added(name: str, values: np.ndarray | None) -> str | None:
        if values is not None:
            columns[name := free_name(name, columns)] = values
        return None if values is None else name

    target = str(added(subject.target, np.where(rows.actual == 1, caught, other)))
    weight, group = added("weight", rows.weights), added("group", rows.groups)
    others = rows.table.drop(columns=[target], errors="ignore").rename(columns=lambda name: free_name(name, columns))
    options = ReadOptions(kinds=((target, "category"),))
    question = Question(
        target, "classification", (caught,), scores=tuple(rows.scores), scores_unseen=True, weight=weight
    )
    question = replace(question, split="group" if group else "stratified", split_column=group)
    state = open_file(as_source(others.assign(**columns), options), question)
    state.basis.require_dataset()
    return replace(state, title=subject.title, decisions=evaluation.decisions)
