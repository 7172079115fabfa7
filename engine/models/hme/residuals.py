"""What one linear model leaves unexplained, from which a mixture learns where to look and how much to believe."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...types import Bools, Floats, Ints
from ..standardised import Examples
from .mixture import Mixture

MOST_PARTNERS = 32


@dataclass(frozen=True, eq=False)
class Residuals:
    """Each row's weighted `error` and the `curvature` of its loss, beside the dense `inputs`.

    `partners` are the inputs that matter most to the linear model, and a column of ones.
    """

    inputs: Floats
    partners: Floats
    error: Floats
    curvature: Floats
    weight: Floats

    @classmethod
    def of(cls, linear: Mixture, examples: Examples, inputs: Floats) -> "Residuals":
        fitted = linear.score(examples.inputs, examples.classification)
        importance = np.abs(linear.experts[0, :-1]) * inputs.std(axis=0)
        main = np.argsort(-importance, kind="stable")[:MOST_PARTNERS]
        partners = np.column_stack([inputs[:, main], np.ones(len(inputs), dtype=np.float32)])
        curvature = examples.weight * (fitted * (1 - fitted) if examples.classification else 1.0)
        error = examples.weight * (examples.y - fitted)
        return cls(inputs, partners, *np.array([error, curvature, examples.weight], dtype=np.float32))

    def pulls(self, among: Bools) -> Floats:
        """For each row: its pull on each partner's slope, the variance of each pull, and whether it is `among` these.

        The rows first get a Newton step of their own, or any cut of a column whose slope is merely different here
        would look like a discovery. The variances are the model's: observed ones grow with the very effect sought.
        """
        weighted = self.partners * (self.curvature * among)[:, None]
        hessian = (weighted.T @ self.partners).astype(float)
        hessian += np.diag(1e-3 * hessian.diagonal() + 1)
        step = np.linalg.solve(hessian, (self.error * among) @ self.partners).astype(np.float32)
        error, variance = self.error * among - weighted @ step, self.curvature * self.weight * among
        dispersion = np.square(error).sum() / (variance.sum() + 1e-12)
        variances = dispersion * self.weight[:, None] * weighted * self.partners
        return np.column_stack([self.partners * error[:, None], variances, among])

    def clustering(self, groups: Ints) -> Floats:
        """For each input, how many times noisier its slope is because rows come in `groups`; at least 1.

        One stormy day, or one row copied ten times, would otherwise pass for a region that needs its own expert.
        The groups may cover only the first rows, which are the real ones.
        """
        pulls, rows = self.inputs[: len(groups)] * self.error[: len(groups), None], np.arange(len(groups))
        members = sparse.csr_array((np.ones(len(rows), np.float32), (np.unique(groups, return_inverse=True)[1], rows)))
        together, apart = np.square(members @ pulls).sum(axis=0), np.square(pulls).sum(axis=0)
        return np.sqrt(np.maximum(together / (apart + 1e-12), 1), dtype=float)
