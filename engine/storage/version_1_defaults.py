"""What a model did in format 1, wherever today's default does something else.

Files and settings in that format name only what the user changed. Laid under them, these values keep their scores.
"""

from __future__ import annotations

DEFAULTS: dict[str, dict[str, dict[str, object]]] = {}
"""By the model's key, then the task ("classification" or "regression"), then the parameter's name."""
