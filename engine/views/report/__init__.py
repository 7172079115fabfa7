"""One HTML file that opens offline, in which the slider still works."""

from .document import build_inline, build_report

__all__ = ["build_inline", "build_report"]
