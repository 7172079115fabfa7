"""Type names shared across the engine."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

Task = Literal["classification", "regression"]

# Rows that a model is scored on without having trained on them. "all" joins the other three.
Part = Literal["validation", "reserved", "test", "all"]
