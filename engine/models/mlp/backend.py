"""The Keras model, and many of its training steps compiled as one JAX loop.

Keras' own `fit` returns to Python between batches and compiles anew for every model. Here its layers, loss
and optimiser are called through their stateless interface, with everything that differs between fits passed
as data, so that all fits of one shape share one compiled loop.
"""

import gc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from ...errors import InputError
from .layout import Batches, Shape, State, Steering
from .libraries import compiling, guard_against_streamlit, jax, keras

KEPT_LOOPS = 8
# One thread a fit keeps sums in the same order on any machine. The rest shorten compiling.
COMPILER_OPTIONS: dict[str, Any] = {
    "xla_cpu_multi_thread_eigen": False,
    "xla_backend_optimization_level": 1,
    "xla_cpu_parallel_codegen_split_count": 1,
}

Loop = Callable[[State, Steering, Batches], tuple[State, Any]]

_loops: dict[Shape, Loop] = {}


def keras_model(shape: Shape) -> Any:
    """The output is the log-odds: the sigmoid is left to the loss, which is steadier that way."""
    sizes = [*((units, shape.activation) for units in shape.hidden), (1, None)]
    model = keras.Sequential([keras.layers.Dense(*size, kernel_initializer="zeros") for size in sizes])
    model.build((None, shape.inputs))
    return model


def training_loop(shape: Shape) -> Loop:
    """A function that takes one step for each batch, and returns the new state and the summed loss."""
    if keras.backend.backend() != "jax":
        raise InputError(
            f"The neural network needs Keras on JAX, but Keras is using {keras.backend.backend()}. "
            "Set KERAS_BACKEND=jax before starting."
        )
    guard_against_streamlit()
    with compiling:
        if shape not in _loops:
            if len(_loops) >= KEPT_LOOPS:
                # JAX holds on to several megabytes for each compilation, and frees them only all at once.
                _loops.clear()
                jax.clear_caches()
                gc.collect()
            # Keras keeps layer names and its precision for each thread, so the caller's are neither used nor changed.
            with ThreadPoolExecutor(1) as apart:
                _loops[shape] = apart.submit(_compile, shape).result()
        return _loops[shape]


def _compile(shape: Shape) -> Loop:
    optimiser = keras.optimizers.Adam()
    # The weights arrive as data. Filling in Keras' own variables would compile a program for each of them.
    with keras.StatelessScope(initialize_variables=False):
        model = keras_model(shape)
        optimiser.build([keras.Variable(keras.initializers.Zeros(), shape=(shape.size,))])

    def batch_loss(arrays: list[Any], x: Any, y: Any, weight: Any) -> Any:
        output, _ = model.stateless_call(arrays, [], x)
        if shape.classification:
            return weight @ keras.losses.binary_crossentropy(y[:, None], output, from_logits=True)
        return weight @ keras.losses.mean_squared_error(y[:, None], output)

    def loop(state: State, steering: Steering, batches: Batches) -> tuple[State, Any]:
        def step(i: Any, carried: tuple[State, Any]) -> tuple[State, Any]:
            (weights, average, steps, *moments), total = carried
            loss, slopes = jax.value_and_grad(batch_loss)(
                shape.split(weights), batches.x[i], batches.y[i], batches.weight[i]
            )
            # Adam treats each weight alone, so one long vector needs one update instead of one per array.
            slope = jax.numpy.concatenate([part.ravel() for part in slopes]) / batches.rows[i]
            slope += 2 * steering.l2 * weights + steering.l1 * jax.numpy.sign(weights)
            (weights,), (steps, _, *moments) = optimiser.stateless_apply(
                [steps, steering.learning_rate, *moments], [slope], [weights]
            )
            average += (weights - average) * jax.numpy.maximum(steering.averaging, 1 / steps.astype("float32"))
            return State(weights, average, steps, *moments), total + loss

        return jax.lax.fori_loop(0, batches.used, step, (state, np.float32(0)))

    zeros = np.zeros(shape.size, dtype=np.float32)
    steering = Steering(np.float32(0), np.float32(0), zeros, zeros)
    lowered = jax.jit(loop).lower(State.start(zeros), steering, Batches.empty(shape))
    try:
        return lowered.compile(dict(COMPILER_OPTIONS))
    except jax.errors.JaxRuntimeError:
        # XLA retires options without notice.
        return lowered.compile()
