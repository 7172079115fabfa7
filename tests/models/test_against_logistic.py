"""Default HME and MLP must keep up with logistic regression where rare rows are few, and win where they can."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from benchmarks.driving import ROOT
from engine import HMEClassifier, MLPClassifier


def generated(kind, seed, rows=4000):
    """About 2% positives, from a model that suits logistic regression."""
    rng = np.random.default_rng(seed)
    x = rng.standard_t(2, (3 * rows, 15)) if kind == "heavy tails" else rng.normal(size=(3 * rows, 15))
    frame, risk = pd.DataFrame(x).add_prefix("x"), x @ rng.normal(scale=0.15, size=15)
    if kind == "many levels":
        codes = (200 * rng.random(len(x)) ** 2).astype(int)
        frame["shop"], risk = codes.astype(str), risk + rng.normal(scale=0.6, size=200)[codes]
    y = rng.random(len(x)) < expit(risk - 4.2)
    return frame[:rows], frame[rows:], y[:rows], y[rows:]


def lead(model, splits):
    levels = (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number"))
    logistic = make_pipeline(make_column_transformer(levels, remainder=StandardScaler()), LogisticRegression())
    areas = [
        [roc_auc_score(y_new, each.fit(X, y).predict_proba(X_new)[:, 1]) for each in (model(random_state=0), logistic)]
        for X, X_new, y, y_new in splits
    ]
    return -np.diff(areas).mean()


@pytest.mark.parametrize("model", [HMEClassifier, MLPClassifier])
@pytest.mark.parametrize("kind", ["weak signal", "heavy tails", "many levels"])
def test_keeps_up_on_rare_events(model, kind):
    assert lead(model, [generated(kind, seed) for seed in range(4)]) > -0.02


@pytest.mark.parametrize("model", [HMEClassifier, MLPClassifier])
def test_is_clearly_better_on_the_churn_sample(model):
    X = pd.read_csv(ROOT / "sample_data" / "telecom_churn.csv")
    y = X.pop("churn") == "yes"
    assert lead(model, [train_test_split(X, y, stratify=y, random_state=0)]) > 0.05
