"""What needs a fitted model to find out: importance, effects, reasons for a row, weak spots, and its rules."""
