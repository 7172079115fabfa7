"""Explore models and thresholds on imbalanced data. Each public name is imported when it is first used."""

# The wheel ships this file as skewlens/__init__.py.

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .engine import *  # noqa: F403
else:
    from .engine import __all__, __dir__, __getattr__  # noqa: F401
