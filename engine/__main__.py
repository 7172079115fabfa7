"""`python -m engine` in a checkout is the `skewlens` command."""

from .cli import main

main()
