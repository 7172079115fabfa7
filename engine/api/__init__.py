"""Skewlens from Python: `explore`, `analyse` and `load`, and the view that each returns."""
