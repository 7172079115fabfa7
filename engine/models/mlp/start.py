"""The weights that training starts from."""

from itertools import pairwise

import numpy as np
from sklearn.linear_model import Ridge

from ...progress import Monitor
from ..linear import logistic_solver
from ..standardised import Examples
from .network import Network

# Of f(u) - f(-u) at zero. For ReLU and SiLU that difference is u everywhere.
PAIR_SLOPES = {"relu": 1.0, "silu": 1.0, "tanh": 2.0, "sigmoid": 0.5}
# How much of their usual size the other first-layer weights keep, so that their noise does not drown a weak signal.
# A wary start keeps them quieter, and so is slower to learn anything that is not linear.
QUIET, WARY_QUIET = 0.4, 0.05


def random_network(sizes: tuple[int, ...], activation: str, output_bias: float, rng: np.random.Generator) -> Network:
    """Glorot's uniform weights, as in Keras, for `sizes` of the inputs and the hidden layers."""
    layers = []
    for before, units in pairwise((*sizes, 1)):
        limit = np.sqrt(6 / (before + units))
        layers.append(np.column_stack([rng.uniform(-limit, limit, (units, before)), np.zeros(units)]))
    layers[-1][0, -1] = output_bias
    return Network(tuple(layer.astype(np.float32) for layer in layers), activation)


def with_linear_model(
    network: Network, examples: Examples, wary: bool = True, monitor: Monitor | None = None
) -> Network:
    """The network with a ridge model of the examples carried through two units of each layer, as +u and -u.

    With few rare rows, a network from random weights overfits before it has caught up with logistic regression.
    """
    if min(network.sizes[1:]) < 2 or examples.inputs.width == 0:
        return network
    inputs = examples.inputs.matrix()
    solver = logistic_solver(5.0, monitor or Monitor()) if examples.classification else Ridge(1.0)
    solver.fit(inputs, examples.y, sample_weight=examples.weight)
    slopes = solver.coef_.ravel()
    gain = max(float((inputs @ slopes).std()), 0.3)
    pair = np.array([1.0, -1.0])
    first, *middle, last = layers = [layer.copy() for layer in network.layers]
    first *= WARY_QUIET if wary else QUIET
    first[:2, :-1] = np.outer(pair, slopes / gain)
    for layer in middle:
        layer[:2], layer[:, :2] = 0, 0
        layer[:2, :2] = np.outer(pair, pair) / PAIR_SLOPES[network.activation]
    last[0, :2], last[0, -1] = pair * gain / PAIR_SLOPES[network.activation], np.ravel(solver.intercept_)[0]
    return Network(tuple(layers), network.activation)
