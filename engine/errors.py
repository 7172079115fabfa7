"""The exceptions that cross the engine's border."""


class InputError(ValueError):
    """The user's file or settings cannot be used. The message says why, in plain text, and what to do."""


class Cancelled(Exception):
    """Raised inside a fit that the user no longer wants."""
