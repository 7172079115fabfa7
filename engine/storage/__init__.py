"""Analyses on disk, as arrays and JSON."""
