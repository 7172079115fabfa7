"""A blend of models that are fitted already, from the validation scores that they have."""

import time
from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from ..data.dataset import Dataset
from ..data.splitter import Fold
from ..models.blend import FOLDS, BlendClassifier, BlendRegressor, blend_weights, weighted_sum
from ..storage.keys import settings_key, settings_text
from ..types import Floats, Ints
from .fit import Fit
from .run import Run, calibrated_afterwards
from .variant import Variant


def blendable(variants: Sequence[Variant]) -> list[Variant]:
    """A tree's and PRIM's few score levels would only coarsen a blend, so they join only where others are lacking."""
    ours = [variant for variant in variants if variant.is_native]
    smooth = [variant for variant in ours if not variant.spec.stepped]
    return smooth if len(smooth) > 1 else ours


def blend_key(dataset: Dataset, variant: Variant, member_keys: Sequence[str]) -> str:
    recipe = asdict(variant.recipe(dataset.task)) | {"members": list(member_keys)}
    return settings_key(dataset.fingerprint, settings_text(recipe))


def key_among(variants: Sequence[Variant], variant: Variant, dataset: Dataset) -> str:
    """The key that a variant's fit will get, if those before it are fitted afresh too."""
    if not variant.is_blend:
        return variant.key(dataset)
    members = blendable(variants[: variants.index(variant)])
    return blend_key(dataset, variant, list(dict.fromkeys(member.key(dataset) for member in members)))


def blend(dataset: Dataset, variant: Variant, members: Sequence[Fit]) -> Fit:
    """Each validation row is scored with weights that were learned without its fold, so those scores stay honest."""
    started, runs = time.perf_counter(), [member.run for member in members]
    scores = np.array([run.scores for run in runs])
    validation = dataset.train[~np.isnan(scores[:, dataset.train]).any(axis=0)]

    def weights_from(rows: Ints) -> Floats:
        weight = np.ones(len(rows)) if dataset.weights is None else dataset.weights[rows]
        return blend_weights(scores[:, rows], dataset.y[rows], weight, dataset.task)

    raw = weighted_sum(weights := weights_from(validation), scores)
    for fit, held in dataset.outer_folds or _folds(dataset, validation):
        raw[held] = weighted_sum(weights_from(fit), scores[:, held])
    has_classes = dataset.task == "classification"
    kind = BlendClassifier if has_classes else BlendRegressor
    model = kind.of_fitted([run.model for run in runs if run.model], [run.correction for run in runs], weights)
    run = Run(raw.clip(0, 1) if has_classes else raw, runs[0].fitted_rows, has_classes, model)
    run = replace(calibrated_afterwards(dataset, variant, run, validation), seconds=time.perf_counter() - started)
    keys = tuple(member.key for member in members)
    return Fit(blend_key(dataset, variant, keys), dataset.fingerprint, variant.recipe(dataset.task), run, keys)


def _folds(dataset: Dataset, rows: Ints) -> list[Fold]:
    """Without regard to time, so that every row is held out once: a few weights cannot learn the future."""
    return [Fold(rows[fit], rows[held]) for fit, held in replace(dataset.splitter.take(rows), times=None).folds(FOLDS)]
