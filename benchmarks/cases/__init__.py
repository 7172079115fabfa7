"""One module per model, each with a list `CASES`."""
