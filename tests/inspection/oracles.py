"""Slow and plain ways to the same answers, and tables whose answers are known. The benchmarks share them."""

from math import comb

import numpy as np
import pandas as pd

from engine.evaluation.scored import Scored


def exact_shapley(score, rows, background, column_of=None):
    """From the definition: the mean score for every set of columns taken from the row."""
    column_of = np.arange(rows.shape[1]) if column_of is None else column_of
    columns = column_of.max() + 1
    sets = np.arange(2**columns)
    members = (sets[:, None] >> np.arange(columns) & 1).astype(bool)
    shares = np.array([1 / (columns * comb(columns - 1, size)) for size in range(columns)])
    values = np.empty((len(rows), columns))
    for line, row in zip(values, rows, strict=True):
        mixed = np.where(members[:, None, column_of], row, background).reshape(-1, len(row))
        worth = score(np.asfortranarray(mixed)).reshape(len(sets), -1).mean(axis=1)
        for j in range(columns):
            lacking = sets[~members[:, j]]
            line[j] = shares[members[lacking].sum(axis=1)] @ (worth[lacking | 1 << j] - worth[lacking])
    return values


def leading_share(found, true):
    """The share of rows whose leading column is the true one or within a tenth of it: by rise, or by size if lower."""
    rows = np.arange(len(true))
    pairs = ((found, true), (abs(found), abs(true)))
    return min(np.mean(b[rows, a.argmax(axis=1)] >= b.max(axis=1) - 0.1 * abs(b.max(axis=1))) for a, b in pairs)


def erring(rows, seed, pocket=0.22, group_size=1, weighted=False):
    """At a threshold of 0.5, 5% of negatives are flagged and 22% of positives missed, but `pocket` of small phone ones.

    The rows of a group are copies. Returns the columns, the scores, and which rows are in the pocket.
    """
    rng, size = np.random.default_rng(seed), rows // group_size
    X = pd.DataFrame(rng.normal(size=(size, 8))).add_prefix("x").mask(rng.random((size, 8)) < 0.05)
    X["channel"], X["amount"] = rng.choice(["web", "phone", "shop"], size), rng.integers(100, size=size)
    actual, inside = rng.random(size) < 0.12, ((X["channel"] == "phone") & (X["amount"] < 40)).to_numpy()
    wrong = rng.random(size) < np.where(actual, np.where(inside, pocket, 0.22), 0.05)
    groups = np.repeat(np.arange(size), group_size)
    weights = rng.lognormal(0, 1, len(groups)) if weighted else None
    scores = (actual != wrong)[groups].astype(float)
    scored = Scored(actual[groups].astype(float), scores, groups if group_size > 1 else None, weights=weights)
    return X.iloc[groups], scored, inside[groups]
