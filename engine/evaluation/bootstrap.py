"""The bootstrap, for what has no formula: the cut that a rule makes. Draws are weights, so nothing is sorted again."""

from collections.abc import Iterator

import numpy as np

from ..types import Floats
from .scored import Scored


def resampled_weights(scored: Scored) -> Iterator[Floats]:
    """For each draw, every row's weight times how often its unit was drawn.

    The same rows get the same draws, which pairs models. A large table gets fewer: its intervals are narrow anyway.
    """
    units, weights = int(scored.unit_of.max()) + 1, scored.row_weights
    generator = np.random.default_rng(0)
    for _ in range(np.clip(4_000_000 // len(weights), 50, 200)):
        yield weights * np.bincount(generator.integers(units, size=units), minlength=units)[scored.unit_of]
