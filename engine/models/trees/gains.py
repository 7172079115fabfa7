"""What a split gains, from the sums on its left and in the whole node: the fall in weight times impurity."""

import math

from ...compiled import kernel
from .lanes import INNER, TOTAL, WEIGHT, Lanes

SQUARES, ENTROPY, ERROR = range(3)


@kernel(**INNER)
def squares_gain(left: Lanes, total: Lanes) -> float:
    """The fall in squared error, which for a target of 0 and 1 is half the fall in Gini impurity."""
    excess = left[TOTAL] - left[WEIGHT] * (total[TOTAL] / total[WEIGHT])
    return excess * excess * total[WEIGHT] / (left[WEIGHT] * (total[WEIGHT] - left[WEIGHT]))


@kernel(**INNER)
def entropy_gain(left: Lanes, total: Lanes, to_beat: float) -> float:
    """In nats, or -1 where a bound that needs no logarithm shows that it cannot exceed `to_beat`.

    Over the four cells of side by class, the gain is the sum of o log(o / e) - o + e for the observed weight o and
    the expected weight e. Each term is at most (o - e)^2 / (e + min(o, e)).
    """
    mean, right = total[TOTAL] / total[WEIGHT], total[WEIGHT] - left[WEIGHT]
    excess = left[TOTAL] - left[WEIGHT] * mean
    expected = (left[WEIGHT] * mean, left[WEIGHT] * (1 - mean), right * mean, right * (1 - mean))
    changes = (excess, -excess, -excess, excess)
    bound = gain = 0.0
    for cell in range(4):
        bound += excess * excess / (2 * expected[cell] + min(changes[cell], 0.0))
    if bound <= to_beat:
        return -1.0
    for cell in range(4):
        observed = expected[cell] + changes[cell]
        gain += observed * math.log(observed / expected[cell]) if observed > 0 else 0.0
    return max(gain, 0.0)


@kernel(**INNER)
def error_gain(left: Lanes, total: Lanes) -> float:
    right_weight, right_total = total[WEIGHT] - left[WEIGHT], total[TOTAL] - left[TOTAL]
    after = min(left[TOTAL], left[WEIGHT] - left[TOTAL]) + min(right_total, right_weight - right_total)
    # With a rare class nearly every split leaves the errors as they were: Gini breaks those ties.
    return max(min(total[TOTAL], total[WEIGHT] - total[TOTAL]) - after, 0.0) + 1e-6 * squares_gain(left, total)
