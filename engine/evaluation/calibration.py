"""Are the probabilities right? Their slope, intercept and observed over expected."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq, minimize
from scipy.special import expit, logit, stdtrit

from ..types import Floats
from ..wording import number
from .counts import Amount
from .design import LEAST_UNITS, TAIL, by_unit
from .figures import Estimate, Total
from .scored import Scored

_UNDEFINED = Estimate(math.nan, math.nan, math.nan)
# Scores of 0 and 1 have no log-odds, and count as this far inside.
_EDGE = 1e-6
# A ratio within this factor of 1 is right enough to decide with, and one known within the second is well measured.
_SLIGHT, _WELL_MEASURED = 1.1, 1.5


@dataclass(frozen=True)
class CalibrationCheck:
    """Right probabilities have a `slope` of 1, an `intercept` of 0, and as many positives observed as expected.

    The slope is that of a logistic regression on the scores' log-odds. The intercept is the shift of the log-odds
    that makes the expected positives equal the observed, with the slope held at 1.
    """

    slope: Estimate
    intercept: Estimate
    observed_over_expected: Estimate
    is_probability: bool = True

    @property
    def faults(self) -> list[str]:
        """What is wrong by more than luck, and by enough to matter."""
        found, level, slope = [], self.observed_over_expected, self.slope
        if _is_off(level):
            way = "understate" if level.value > 1 else "overstate"
            found.append(f"they {way} the risk, with {number(100 * level.value, 2)} positives for every 100 expected")
        if _is_off(slope):
            way = "too timid" if slope.value > 1 else "too extreme" if slope.value > 0 else "the wrong way round"
            found.append(f"they are {way}, with a slope of {_spelled(slope)} where 1 is right")
        return found

    @property
    def needs_recalibration(self) -> bool:
        return bool(self.faults) or not self.is_probability

    @property
    def sentence(self) -> str:
        if not self.is_probability:
            return "These scores are not probabilities."
        if faults := self.faults:
            return f"The probabilities are off: {', and '.join(faults)}."
        ratios = {"the slope": self.slope, "observed over expected": self.observed_over_expected}
        known = {name: ratio for name, ratio in ratios.items() if math.isfinite(ratio.low)}
        figures = " and ".join(f"{name} is {_spelled(ratio)}" for name, ratio in known.items())
        if not known:
            return "There are too few cases to tell whether the probabilities are right."
        if all(ratio.low > 1 / _WELL_MEASURED and ratio.high < _WELL_MEASURED for ratio in ratios.values()):
            return f"The probabilities are about right: {figures}, where 1 is perfect."
        return f"These rows cannot tell whether the probabilities are right: {figures}, where 1 is perfect."


def check_calibration(scored: Scored) -> CalibrationCheck:
    weights = scored.row_weights / scored.row_weights.mean()
    if not scored.is_probability or not 0 < weights @ scored.actual < weights.sum():
        return CalibrationCheck(_UNDEFINED, _UNDEFINED, _UNDEFINED, scored.is_probability)
    chances = np.clip(scored.scores, _EDGE, 1 - _EDGE)
    log_odds, foreseen = logit(chances), weights @ chances
    observed = float(weights @ scored.actual / foreseen)
    errors = weights * (scored.actual - observed * chances) / foreseen
    level = Total.of(observed, errors, scored, (0, math.inf)).estimate()

    def shift(wanted: float) -> float:
        if not 0 < wanted * foreseen < weights.sum():
            return math.copysign(math.inf, wanted - observed)
        return brentq(lambda by: weights @ expit(log_odds + by) - wanted * foreseen, -60, 60, xtol=1e-8)

    slope, intercept = _slope(scored, log_odds, weights), Estimate(*map(shift, level))
    if scored.units("classification") < LEAST_UNITS:
        slope, intercept, level = (Estimate(figure.value, math.nan, math.nan) for figure in (slope, intercept, level))
    return CalibrationCheck(slope, intercept, level)


def at_base_rate(chances: Amount, seen: float, wanted: float) -> Amount:
    """Probabilities, or a threshold on them, moved by Bayes' rule from the base rate `seen` to the one `wanted`."""
    positive, negative = chances * (wanted / seen), (1 - chances) * ((1 - wanted) / (1 - seen))
    return positive / (positive + negative)


def _slope(scored: Scored, log_odds: Floats, weights: Floats) -> Estimate:
    """Undefined where the scores part the classes perfectly, or do not vary."""
    negatives, positives = (log_odds[(scored.actual == label) & (weights > 0)] for label in (0, 1))
    if positives.min() >= negatives.max() or positives.max() <= negatives.min():
        return _UNDEFINED
    spread = log_odds.std()
    inputs = np.array([np.ones(len(log_odds)), (log_odds - log_odds.mean()) / spread])

    def loss(line: Floats) -> tuple[float, Floats]:
        fitted = line @ inputs
        losses = np.logaddexp(0, fitted) - scored.actual * fitted
        return float(weights @ losses), inputs @ (weights * (expit(fitted) - scored.actual))

    def curvature(line: Floats) -> Floats:
        chances = expit(line @ inputs)
        return (inputs * (weights * chances * (1 - chances))) @ inputs.T

    start = [logit(np.average(scored.actual, weights=weights)), 0]
    line = minimize(loss, start, jac=True, hess=curvature, method="trust-exact").x
    chances, pulls = expit(line @ inputs), weights * (np.linalg.pinv(curvature(line))[1] @ inputs)
    errors = by_unit(scored, pulls * (scored.actual - chances))
    # With few positives the measured variance is often too small, so the model's own is a floor.
    variance = max(errors @ errors, pulls**2 @ (chances * (1 - chances)))
    margin = stdtrit(max(scored.units("classification") - 1, 1), 1 - TAIL) * math.sqrt(variance)
    return Estimate(*(float((line[1] + side * margin) / spread) for side in (0, -1, 1)))


def _is_off(ratio: Estimate) -> bool:
    return (ratio.low > 1 or ratio.high < 1) and not 1 / _SLIGHT < ratio.value < _SLIGHT


def _spelled(ratio: Estimate) -> str:
    return "{:.2f} ({:.2f} to {:.2f})".format(*ratio)
