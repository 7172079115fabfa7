"""Generated labels and scores."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from scipy.special import expit

from engine.evaluation.scored import Scored


def scored_rows(rows=1000, seed=0, rate=0.15, decimals=None):
    rng = np.random.default_rng(seed)
    actual = (rng.random(rows) < rate).astype(float)
    scores = expit(rng.normal(1.4 * actual - 2.5))
    return Scored(actual, scores if decimals is None else scores.round(decimals))


def grouped_rows(rng, groups=60, size=8):
    """Rows of a group share their class and most of their score, which is N(1.5 * actual, 1) overall."""
    group = np.repeat(np.arange(groups), size)
    actual = (group % 2).astype(float)
    scores = 1.5 * actual + np.sqrt(0.8) * rng.normal(size=groups)[group] + np.sqrt(0.2) * rng.normal(size=len(group))
    return Scored(actual, scores, group, is_probability=False)


@st.composite
def small_cases(draw):
    """Both classes, many ties, and scores on any scale."""
    pairs = draw(st.lists(st.tuples(st.integers(0, 1), st.integers(-6, 6)), max_size=40))
    pairs += [(0, draw(st.integers(-6, 6))), (1, draw(st.integers(-6, 6)))]
    scale, shift = draw(st.sampled_from([(1 / 12, 0.5), (1e-9, 0.0), (37.0, 600.0), (1e-7, 0.999999)]))
    actual, steps = np.array(pairs, dtype=float).T
    return actual, steps * scale + shift


def scored_table(rows=2400, seed=0):
    """A table that brings scores: crowded near 0, tied, and on a credit-score scale."""
    rng = np.random.default_rng(seed)
    actual = rng.random(rows) < 0.12
    return pd.DataFrame(
        {
            "crowded": expit(rng.normal(1.8 * actual - 6)),
            "tied": expit(rng.normal(1.2 * actual - 2)).round(1),
            "points": rng.normal(600 + 60 * actual, 70).round(),
            "amount": rng.lognormal(3, 1, rows).round(2),
            "region": rng.choice(["North", "South", "West"], rows),
            "outcome": np.where(actual, "fraud", "ok"),
        }
    )


SCORE_COLUMNS = ("crowded", "tied", "points")
