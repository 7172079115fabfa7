"""The estimators, their parameter specs and the registry."""
