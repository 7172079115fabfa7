"""What needs a fitted model to find out: importance, effects, and its rules as text and SQL."""
