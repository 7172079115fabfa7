"""What `explore`, `analyse` and `load` return."""

import html
import warnings
import webbrowser
from collections.abc import Callable, Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from ..analysis.checking import Check, check_file, check_sources
from ..analysis.judging_files import judged_on, with_threshold_again
from ..analysis.saving import from_path, to_archive
from ..analysis.scoring import Scorer
from ..analysis.state import AnalysisState
from ..data.source import ReadOptions
from ..errors import InputError
from ..evaluation.evaluation import Evaluation
from ..evaluation.summary import summarise
from ..exports.checks import check_report, check_results
from ..exports.documents import report_of, results_of
from ..storage.atomic import replacing
from ..views.report import build_inline, build_report
from ..views.report.headline import describe_decision
from ..wording import listing
from . import dashboard
from .frames import Data, as_source
from .predictor import ClassPredictor, NumberPredictor


class View:
    """Models, their scores and the decision about them. As a notebook cell's value, it shows the live explorer.

    Parameters
    ----------
    evaluation : Evaluation
        The sets of predictions. Use `explore`, `analyse` or `load`, which make a view for you.
    state : AnalysisState or callable
        The analysis behind them or, for bare scores, a way to make one for saving.
    check : Check, optional
        What a file of new rows says, if the view is about that.

    Attributes
    ----------
    models : list of str
        The models' names.

    Examples
    --------
    >>> from skewlens import explore
    >>> view = explore([0, 0, 1, 0, 1], {"mine": [0.1, 0.3, 0.8, 0.6, 0.5]})
    >>> view.models
    ['mine']
    >>> view.results()["models"]["mine"]["tp"]
    2
    """

    def __init__(
        self, evaluation: Evaluation, state: AnalysisState | Callable[[], AnalysisState], check: Check | None = None
    ) -> None:
        self._evaluation, self._origin, self._check = evaluation, state, check

    @property
    def models(self) -> list[str]:
        return [model.name for model in self._evaluation.models]

    def results(self) -> dict[str, Any]:
        """What results.json holds: each model's figures, threshold and counts on the rows that judge it."""
        if self._check is not None:
            return check_results(self._state, self._check)
        return results_of(self._origin) if isinstance(self._origin, AnalysisState) else summarise(self._evaluation)

    def check(self, *data: Data, model: str | None = None, choose_again: bool = False, **reading: Any) -> "View":
        """Judge a model on new rows, with its fit and threshold as they are, and find what has shifted.

        Parameters
        ----------
        *data : DataFrame, str or path
            The new rows, with their outcomes where those are known. Of several tables the last is judged, and all
            give a trend.
        model : str, optional
            By default the one in use.
        choose_again : bool, default False
            Let the model's rule choose its threshold on these rows. They then no longer judge it.
        **reading
            How to read the tables, as in the check command: `sheet="July"`, `accept=["amount"]`.

        Returns
        -------
        View
            Its `results` and `report` are those of the check command, and it prints as the verdict.

        Examples
        --------
        >>> from skewlens import explore
        >>> import pandas as pd
        >>> view = explore([0, 1] * 50, {"risk": [0.2, 0.7] * 50}, rule="recall:0.8")
        >>> later = pd.DataFrame({"outcome": [0, 1, 0, 1] * 25, "risk": [0.2, 0.7, 0.2, 0.3] * 25})
        >>> print(view.check(later).results()["verdict"])
        Recall fell from 100% to 50%, more than luck: the goal of at least 80% no longer holds.
        """
        if not data:
            raise InputError("Give check() the new rows, as a DataFrame or a file's path.")
        options = _read_options(reading)
        state, check = check_sources(self._state, [as_source(each, options) for each in data], model)
        if choose_again:
            state = with_threshold_again(state, check)
            check = check_file(state, state.new_files[-1], state.result())
        return View(judged_on(state, check) or state.evaluation, state, check)

    def predictor(self, model: str | None = None) -> ClassPredictor | NumberPredictor:
        """A model, by default the one in use, as a picklable estimator that gives what the score command gives.

        Its `predict_proba` is calibrated, and its `predict` gives 1 for the rows that the threshold in force flags.
        """
        if not isinstance(self._origin, AnalysisState):
            raise InputError("These are bare scores, with no model behind them. Give your estimator to analyse().")
        scorer = Scorer.of(self._origin, self._origin.result(model)).without_rows()
        return NumberPredictor(scorer) if scorer.threshold is None else ClassPredictor(scorer)

    def report(self, path: str | PathLike[str]) -> Path:
        """Write the report: one HTML file that opens offline, and holds none of the table's rows."""
        if self._check is not None:
            return _write(Path(path), check_report(self._state, self._check).encode())
        is_fitted = isinstance(self._origin, AnalysisState)
        return _write(Path(path), (report_of(self._state) if is_fitted else build_report(self._evaluation)).encode())

    def save(self, path: str | PathLike[str]) -> Path:
        """Write a .skewlens file, which holds the table too. `load`, the dashboard and the command line open it."""
        self._say_what_is_not_saved()
        return _write(Path(path), to_archive(self._state))

    def open(self, browser: bool = True) -> str:
        """Start the dashboard on a copy of this analysis, and return its address. It runs until Python ends."""
        self._say_what_is_not_saved()
        address = dashboard.show(self._state)
        if browser:
            webbrowser.open(address)
        return address

    def __repr__(self) -> str:
        if self._check is not None:
            return f"{self._check.verdict} {self._check.on_rows} {self._check.on_drift}"
        headline = describe_decision(self._evaluation)
        return f"{headline.title}. {headline.summary}"

    def _repr_html_(self) -> str:
        verdict = "" if self._check is None else f"<p>{html.escape(repr(self))}</p>"
        return verdict + build_inline(self._evaluation)

    @cached_property
    def _state(self) -> AnalysisState:
        return self._origin if isinstance(self._origin, AnalysisState) else self._origin()

    def _say_what_is_not_saved(self) -> None:
        if names := [repr(variant.name) for variant in self._state.variants if variant.external is not None]:
            text = f"The scores of {listing(names)} are saved, but not the estimator. Pickle predictor() to keep it."
            warnings.warn(text, stacklevel=3)


def load(path: str | PathLike[str]) -> View:
    """Open a saved analysis.

    Parameters
    ----------
    path : str or path
        A .skewlens file, or the folder that the run command wrote.

    Returns
    -------
    View
        With the models, thresholds and pins as they were saved.

    Examples
    --------
    >>> from skewlens import explore, load
    >>> path = explore([0, 1] * 10, [0.2, 0.7] * 10).save("scores.skewlens")
    >>> load(path).results()["models"]["scores"]["roc_auc"]
    1.0
    """
    state = from_path(Path(path))
    return View(state.evaluation, state)


def _read_options(given: Mapping[str, Any]) -> ReadOptions:
    known = vars(ReadOptions())
    if unknown := [name for name in given if name not in known]:
        raise InputError(f"check() has no option {unknown[0]!r}. It takes {listing(list(known), most=len(known))}.")

    def spelled(name: str, value: Any) -> Any:
        if isinstance(value, Mapping):
            return tuple(
                value.items() if name == "kinds" else (f"{column}={factor}" for column, factor in value.items())
            )
        return tuple([value] if isinstance(value, str | int) else value) if known[name] == () else value

    return ReadOptions(**{name: spelled(name, value) for name, value in given.items()})


def _write(path: Path, data: bytes) -> Path:
    try:
        with replacing(path) as file:
            file.write(data)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {str(error.strerror).lower()}.") from error
    return path
