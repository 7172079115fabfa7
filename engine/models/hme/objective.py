"""What a mixture is fitted to: some rows, and a price on every coefficient."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...types import Floats
from ..standardised import Examples
from .descent import Penalty

# Ridge and lasso, as multiples of the user's settings.
GATE, DEPARTURE, SHARED = (0.1, 0.55), (1.0, 1.0), (4.0, 1.0)
MOST_SHARED_LASSO = 0.4
# In standard deviations of an input: where the lasso starts to ease off.
KNEE = 0.3


@dataclass(frozen=True, eq=False)
class PenalisedLikelihood:
    """Each expert is a shared model plus a departure from it, so strong penalties leave one linear model, not none.

    The lasso is `sparsity` standard errors of a slope that is pure noise, and None suits it to the evidence.
    `noise` is the size of a numeric target's residuals, in which the experts' coefficients are measured.
    `clustering` widens each input's standard error where rows come in groups.
    """

    examples: Examples
    ridge: float
    sparsity: float | None
    noise: float = 1.0
    clustering: Floats | float = 1.0

    @property
    def price(self) -> float:
        """Of each extra expert, in log-likelihood. A mixture that is no better than a smaller one then loses."""
        return self._repeats

    @property
    def _repeats(self) -> float:
        """How many times over the rows tell the same thing."""
        return float(np.median(self.clustering)) ** 2

    def penalty(self, experts: int) -> Penalty:
        information = self.examples.information
        # A needless gate does harm in proportion to how few rows it rests on.
        sparsity = (
            np.clip((100 * self._repeats / information) ** 0.4, 0.5, 1.25) if self.sparsity is None else self.sparsity
        )
        lines = np.array([GATE] * (experts - 1) + [DEPARTURE] * experts + [SHARED]) * (self.ridge, sparsity)
        lines[-1, 1] = min(lines[-1, 1], MOST_SHARED_LASSO)
        unit = np.repeat([1.0, self.noise], [experts - 1, experts + 1])[:, None]
        size = np.sqrt(self._power)
        ridge = lines[:, :1] / unit**2 * np.ones_like(size)
        lasso = lines[:, 1:] / unit * size * math.sqrt(information)
        lasso[:, :-2] *= self.clustering
        knee = KNEE * unit / size
        if not self.examples.classification:
            ridge[-1] = self.ridge
        # The shared model's lasso never eases off. Intercepts and noise levels are only kept from running away.
        knee[-1] *= 100
        lasso[:, -2:] = 0
        ridge[:, -2], ridge[:, -1], ridge[-1, -2:] = 0.1 / unit[:, 0] ** 2, 5.0, 0.0
        return Penalty(ridge.ravel() * self._repeats, lasso.ravel(), knee.ravel(), np.tile(self._power, 2 * experts))

    @cached_property
    def _power(self) -> Floats:
        """The mean square of each input, and 1 for the intercept and the noise."""
        inputs, share = self.examples.inputs, self.examples.weight / self.examples.weight.sum()
        power = np.zeros(inputs.width + 1)
        power[inputs.dense_at] = np.einsum("ji,ji,i->j", inputs.dense, inputs.dense, share)
        for slots in inputs.slots:
            power += np.bincount(slots, share, inputs.width + 1)
        return np.append(np.maximum(power[:-1], 1e-6), [1.0, 1.0])
