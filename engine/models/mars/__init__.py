"""Multivariate adaptive regression splines (Friedman 1991)."""

from ..base import ModelSpec
from .estimators import MARSClassifier, MARSRegressor

MARS = ModelSpec(
    "mars",
    "MARS",
    "An equation of bent lines that finds where each column's effect changes, and which columns interact.",
    MARSClassifier,
    MARSRegressor,
)

__all__ = ["MARS", "MARSClassifier", "MARSRegressor"]
