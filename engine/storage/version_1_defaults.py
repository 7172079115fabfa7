"""What a model did in format 1, wherever today's default does something else.

Files and settings in that format name only what the user changed. Laid under them, these values keep their scores.
"""

from __future__ import annotations

_BOTH: dict[str, dict[str, object]] = {
    "mars": {"max_knots": 128},
    "prim": {"peel_alpha": 0.05, "max_bins": 512},
    "mlp": {"wary": "always"},
    "hme": {"recombinations": 0},
}
_CLASSES: dict[str, dict[str, object]] = {
    "tree": {"cv_rule": "minimum", "smoothing": 0.0},
    "forest": {"criterion": "gini", "min_evidence": 0.0},
    "mars": {"cap_tails": False},
}

DEFAULTS: dict[str, dict[str, dict[str, object]]] = {
    key: {"classification": _BOTH.get(key, {}) | _CLASSES.get(key, {}), "regression": _BOTH.get(key, {})}
    for key in _BOTH | _CLASSES
}
"""By the model's key, then the task ("classification" or "regression"), then the parameter's name."""
