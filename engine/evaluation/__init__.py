"""Counts, curves, threshold rules, intervals and comparisons, from labels and scores alone."""
