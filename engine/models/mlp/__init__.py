"""A multilayer perceptron. Keras and JAX are imported by the first fit, and are not needed for scoring."""

from .estimators import MLP, MLPClassifier, MLPRegressor

__all__ = ["MLP", "MLPClassifier", "MLPRegressor"]
