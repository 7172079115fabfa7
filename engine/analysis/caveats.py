"""Reasons why a file's outcomes would flatter a model."""

import numpy as np
import pandas as pd

from ..evaluation.scored import Scored
from ..evaluation.shift import Values, measure_shift
from ..notes import Note
from ..training.result import Result
from ..wording import percent
from .batches import Batch
from .state import AnalysisState

_RISK = 0.004


def outcome_bias(scored: Scored, threshold: float) -> Note | None:
    """Where only alerts are looked into, the misses never come to light, and recall would seem perfect."""
    is_known, flagged = ~np.isnan(scored.actual), scored.scores > threshold
    if is_known.all() or not is_known.any() or flagged.all() or not flagged.any():
        return None
    sides = [is_known[flagged], is_known[~flagged]]
    shares = [float(side.mean()) for side in sides]
    if (
        max(shares) < 1.5 * min(shares)
        or measure_shift(*(Values(pd.Series(side * 1.0)) for side in sides)).chance > _RISK
    ):
        return None
    text = (
        f"The outcome is known for {percent(shares[0])} of the flagged rows and {percent(shares[1])} of the others. "
        "That is no fair sample, so recall cannot be judged until the other outcomes are filled in."
    )
    return Note("outcomes-follow-flags", text)


def trained_on(state: AnalysisState, batch: Batch, result: Result) -> list[Note]:
    """Rows that equal training rows, where that is not common among the training rows themselves."""
    dataset = result.dataset

    def hashed(frame: pd.DataFrame) -> pd.Series:
        return pd.util.hash_pandas_object(frame[list(dataset.columns)], index=False)

    if result.variant.is_imported or not len(batch.known):
        return []
    old = dataset.cache.get("row hashes", lambda: hashed(state.basis.table.frame).iloc[dataset.rows[dataset.train]])
    shared = batch.cache.get("trained on", lambda: int(hashed(batch.table.frame).iloc[batch.rows].isin(old).sum()))
    if shared <= len(batch.rows) * (0.01 + 1.5 * old.duplicated(keep=False).mean()):
        return []
    are = "is a copy of a training row" if shared == 1 else "are copies of training rows"
    return [Note("copied-rows", f"{shared:,} of these rows {are}, so the figures flatter the model.")]
