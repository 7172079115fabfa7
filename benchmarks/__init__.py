"""Timings beside peers, and of the waits that users meet."""
