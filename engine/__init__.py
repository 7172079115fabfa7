"""Skewlens without its dashboard."""
