"""A list of rules as a query that reads cells as the reader does, and stops at any that it cannot be sure of."""
