"""The patient rule induction method (Friedman and Fisher 1999)."""

from ..base import ModelSpec
from .estimators import PRIMClassifier, PRIMRegressor

PRIM = ModelSpec(
    "prim",
    "PRIM",
    "A short list of boxes: simple rules that each pick out a pocket of rows where the outcome is concentrated.",
    PRIMClassifier,
    PRIMRegressor,
    stepped=True,
)

__all__ = ["PRIM", "PRIMClassifier", "PRIMRegressor"]
