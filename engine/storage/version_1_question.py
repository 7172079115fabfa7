"""The values of newer `Question` fields under which a format 1 file is split and judged as it was when saved."""

from typing import Any

RELEASED_QUESTION: dict[str, Any] = {"evaluate": "holdout", "whole_days": False, "refit_latest": True}
