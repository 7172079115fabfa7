"""Figures as pure functions, the explorer, and the report."""
