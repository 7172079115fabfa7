"""Generated tables, and analyses fitted on them."""

import numpy as np
import pandas as pd

from engine.analysis.opening import open_file
from engine.analysis.session import Analysis
from engine.data.dataset import Question
from engine.data.source import Source
from engine.training.variant import Variant


def claims(rows=1200, seed=0, signal=1.0, shift=-2.6):
    """About one fraud in nine, with numbers, a category and gaps in both. With no signal it is pure noise."""
    rng = np.random.default_rng(seed)
    amount, age = rng.lognormal(7, 0.5, rows).round(2), rng.integers(18, 80, rows).astype(float)
    region = rng.choice(["Nord", "Süd", "Côte d'Or", "West"], rows).astype(object)
    risk = signal * (2.2 * (np.log(amount) - 7) + 1.3 * (region == "Süd") + 1.0 * (age < 30) - 0.5)
    fraud = rng.random(rows) < 1 / (1 + np.exp(-shift - risk))
    age[rng.random(rows) < 0.05] = np.nan
    region[rng.random(rows) < 0.05] = None
    return pd.DataFrame({"amount": amount, "age": age, "region": region, "outcome": np.where(fraud, "fraud", "ok")})


def source_of(frame, name="claims.csv"):
    return Source(name, frame.to_csv(index=False).encode())


def loaded(frame, *variants, workers=None, **question):
    """An analysis with these variants, given as Variants or as registry keys."""
    analysis = Analysis(
        open_file(source_of(frame), Question(**{"target": "outcome", "evaluate": "holdout", **question}), models=()),
        workers,
    )
    analysis.require_dataset()
    for variant in variants:
        analysis.add(Variant(variant, variant) if isinstance(variant, str) else variant)
    return analysis


def finish(analysis):
    analysis.fit()
    analysis.fitting.wait()
    assert not analysis.state.failures
    return analysis


def fitted(frame, *variants, **options):
    return finish(loaded(frame, *variants, **options))


# Settings that keep every model's fit short without changing what it does.
QUICK = {
    "forest": {"n_estimators": 20},
    "mlp": {"max_epochs": 30, "hidden_layer_sizes": (16,), "learning_rate": 0.02},
    "boosting": {"rounds": 30},
}


def quick(key, **fields):
    return Variant(fields.pop("name", key), key, QUICK.get(key, {}), **fields)
