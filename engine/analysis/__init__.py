"""One analysis: its data, variants, results and decisions. Pages and the command line both work through it."""
