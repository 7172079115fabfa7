"""Sampling, calibration, tuning, and the jobs that fit a plan."""
