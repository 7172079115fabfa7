"""Keras and JAX, imported without a trace in the caller's environment, warning filters or random numbers."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

import numpy as np

__all__ = ["compiling", "guard_against_streamlit", "jax", "keras"]


@contextmanager
def _without_traces() -> Iterator[None]:
    names, random_state = set(os.environ), np.random.get_state()  # noqa: NPY002
    try:
        with warnings.catch_warnings():
            yield
    finally:
        np.random.set_state(random_state)  # noqa: NPY002
        for name in os.environ.keys() - names:
            if name.startswith(("KERAS_", "TF_", "TPU_")):
                del os.environ[name]


with _without_traces():
    os.environ.setdefault("KERAS_BACKEND", "jax")
    import jax
    import keras

    jax.devices()  # JAX reads some of the variables that it sets only when it starts.

compiling = Lock()
_clear_session = keras.backend.clear_session


def guard_against_streamlit() -> None:
    """Streamlit clears Keras' state after every run of a page, and that wipes the state of all threads.

    In the middle of a compilation it would leave a loop that silently learns nothing. The full garbage collection
    that comes with it would also slow every page. In a process without Streamlit, Keras is left as it is.
    """
    if "streamlit" in sys.modules:
        keras.backend.clear_session = _clear_session_when_idle


def _clear_session_when_idle(free_memory: bool = False) -> None:
    if compiling.acquire(blocking=False):
        try:
            _clear_session(free_memory)
        finally:
            compiling.release()
