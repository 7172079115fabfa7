"""A hierarchical mixture of experts: a tree of soft gates over linear or logistic models."""

from .estimators import HME, HMEClassifier, HMERegressor

__all__ = ["HME", "HMEClassifier", "HMERegressor"]
