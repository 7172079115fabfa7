"""The run command as a function, which also takes the user's own estimators."""

import secrets
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import click
import pandas as pd
from sklearn.base import is_classifier, is_regressor

from ..analysis.basis import Basis
from ..analysis.opening import open_file
from ..analysis.running import fit_all, set_up
from ..cli import run
from ..cli.flags import refuse_options_for_classes, settings_of
from ..cli.options import Flags
from ..errors import InputError
from ..evaluation.business import Costs
from ..evaluation.counts import CELLS
from ..models.base import Model
from ..models.registry import MAIN_MODELS, MODEL_KEYS, model_spec
from ..training.backends import open_workers
from ..training.description import changed_settings
from ..training.external import ExternalModel, plain_frame
from ..training.sampling import Sampling
from ..training.variant import EXTERNAL, Variant
from ..wording import listing
from .frames import Data, as_source
from .view import View


def analyse(
    data: Data,
    target: str,
    models: str | Sequence[Any] | Mapping[str, Any] | None = None,
    *,
    rule: str | float | None = None,
    costs: Costs | Mapping[str, float] | None = None,
    sampler: Any = None,
    **options: Any,
) -> View:
    """Fit models on a table, choose their thresholds on validation rows, and judge them on rows they never saw.

    It waits for the fits. In a notebook, the result shows the live explorer.

    Parameters
    ----------
    data : DataFrame, str or path
        The table, or its file.
    target : str
        The column to predict.
    models : list or dict, optional
        Keys such as "forest", "all" for the six main models, or any scikit-learn estimators and pipelines. A dict names
        them. Your own estimator is copied and fitted on the same folds as ours, on the columns in use. Its scores are
        saved with the analysis, and it is not. By default, the tree and the forest.
    rule : str or float, optional
        The threshold rule, such as "recall:0.8". By default "youden", or "cost" where there are costs.
    costs : Costs or dict, optional
        What each outcome costs, such as {"fp": 1, "fn": 10}.
    sampler : Sampling or a sampler of imbalanced-learn, optional
        Resamples the rows that our models are fitted on. For your own estimator, put it in a pipeline.
    **options
        Any option of the run command, with _ for -: positive="yes", exclude=["id"], test_share=0.3, tune=20, or
        set={"forest.n_estimators": 100}. test_file may be a DataFrame.

    Returns
    -------
    View

    Examples
    --------
    >>> import pandas as pd
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from skewlens import analyse
    >>> table = pd.DataFrame({"late": [i % 17 for i in range(400)], "left": [i % 17 + i % 5 > 15 for i in range(400)]})
    >>> view = analyse(table, "left", {"mine": GaussianNB(), "line": "logistic"}, rule="recall:0.8", test_share=0.3)
    >>> view.models
    ['mine', 'line']
    >>> view.predictor("mine").predict(pd.DataFrame({"late": [2, 16]})).tolist()
    [0, 1]
    """
    named = dict(_named(models))
    if isinstance(sampler, Sampling):
        options |= {"sampling": sampler.method, "ratio": sampler.ratio if sampler.has_ratio else None}
        sampler = None
    given_costs = costs if isinstance(costs, Costs) else None
    if given_costs is not None:
        costs = {cell: getattr(given_costs, cell) for cell in CELLS}
    keys = ",".join(dict.fromkeys(filter(None, map(_key_of, named.values()))))
    test_source = None if (tested := options.get("test_file")) is None else as_source(tested)
    options["test_file"] = test_source and test_source.name
    flags = _flags({"target": target, "rule": rule, "cost": costs, "models": keys or None, **options})
    settings = settings_of(flags)
    if given_costs is not None:
        settings = replace(settings, decisions=replace(settings.decisions, costs=given_costs))
    state = open_file(as_source(data, settings.reading), settings.question, models=(), test_source=test_source)
    if (dataset := state.basis.require_dataset()).task == "regression":
        refuse_options_for_classes(flags, dataset.question.target)
    ours = {variant.model: variant for variant in settings.variants}
    variants = [_variant(name, model, ours, state.basis, data) for name, model in named.items()] or settings.variants
    if sampler is not None:
        variants = [_with_sampler(each, sampler, state.basis) if each.is_native else each for each in variants]
    if flags["scheduler"] and any(variant.is_external for variant in variants):
        raise InputError("Your own estimators and samplers cannot be sent to a cluster. Leave out the scheduler.")
    state = set_up(state, replace(settings, variants=tuple(variants)), flags["calibration"])
    state = fit_all(state, open_workers(flags["scheduler"]))
    for name, why in state.failures.items():
        warnings.warn(f"{name} has no result. {why}", stacklevel=2)
    return View(state.evaluation, state)


def _named(models: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(models, Mapping):
        yield from ((str(name), model) for name, model in models.items())
        return
    listed = models.split(",") if isinstance(models, str) else models if isinstance(models, list | tuple) else [models]
    for place, model in enumerate(listed if models is not None else (), start=1):
        if isinstance(model, str):
            yield from ((key, key) for key in (MAIN_MODELS if model == "all" else [model.strip().lower()]))
        else:
            has_twin = sum(type(other) is type(model) for other in listed) > 1
            yield f"{type(model).__name__}{f' {place}' * has_twin}", model


def _key_of(model: Any) -> str | None:
    """The registry's key for one of our models, given by that key or as an estimator."""
    if isinstance(model, str):
        return model_spec(model.strip().lower()).key
    if isinstance(model, Model):
        specs = map(model_spec, MODEL_KEYS)
        return next((spec.key for spec in specs if type(model) in (spec.classifier, spec.regressor)), None)
    return None


def _variant(name: str, model: Any, ours: Mapping[str, Variant], basis: Basis, data: Data) -> Variant:
    task = basis.require_dataset().task
    if not isinstance(model, str):
        suits = is_classifier if task == "classification" else is_regressor
        if not hasattr(model, "get_params") or not suits(model):
            kind = "classifier" if task == "classification" else "regressor"
            raise InputError(f"{name} must be a scikit-learn {kind} or a key such as 'forest', not {model!r}.")
    if (key := _key_of(model)) is None:
        return _external(Variant(name, EXTERNAL), ExternalModel(model, _own_columns(basis, data)))
    variant = replace(ours[key], name=name)
    if isinstance(model, str):
        return variant
    values = {parameter.name: getattr(model, parameter.name) for parameter in model.parameters}
    return replace(variant, params={**changed_settings(variant, task, values), **variant.params})


def _with_sampler(variant: Variant, sampler: Any, basis: Basis) -> Variant:
    if variant.search is not None or variant.sampling.is_active:
        raise InputError("A sampler of your own goes with neither tune nor sampling. Use Sampling(...) beside tune.")
    estimator = variant.estimator(basis.require_dataset().task).set_params(random_state=None)
    return _external(variant, ExternalModel(estimator, sampler=sampler))


def _external(variant: Variant, model: ExternalModel) -> Variant:
    """Nothing tells whether two estimators would score alike, so each gets a mark of its own."""
    params = {"estimator": type(model.estimator).__name__, "mark": secrets.token_hex(4)}
    return replace(variant, model=EXTERNAL, params=params, external=model)


def _own_columns(basis: Basis, data: Data) -> pd.DataFrame:
    columns, table = list(basis.require_dataset().columns), basis.table.frame
    if isinstance(data, pd.DataFrame) and data.shape == table.shape:
        return data.iloc[:, table.columns.get_indexer(columns)]
    return plain_frame(table[columns])


def _flags(options: Mapping[str, Any]) -> Flags:
    """The options as the run command's own parser reads them, so that both take and refuse the same."""
    known = {flag: option for option in run.params for flag in option.opts if flag.startswith("--") and flag != "--out"}
    words = ["FILE", "--out=DIR"]
    for name, given in options.items():
        if (flag := "--" + name.replace("_", "-")) not in known:
            names = [each[2:].replace("-", "_") for each in known]
            raise InputError(f"analyse() has no option {name!r}. It takes {listing(names, most=len(names))}.")
        if isinstance(given, Mapping):
            given = [f"{key}={list(each) if isinstance(each, tuple) else each}" for key, each in given.items()]
        for value in given if isinstance(given, list | tuple | set | pd.Index) else [given]:
            if getattr(known[flag], "is_flag", False):
                words += [flag] * bool(value)
            elif value is not None:
                words.append(f"{flag}={value}")
    try:
        return run.make_context("run", words).params
    except click.ClickException as error:
        raise InputError(error.format_message()) from error
