"""The exceptions that cross the engine's border."""

from .notes import Note, Remedy


class InputError(ValueError):
    """The user's file or settings cannot be used. The message says why, in plain text, and what to do.

    Parameters
    ----------
    text : str
        The message.
    code : str
        Names the kind of fault, for programs.
    remedies : tuple of Remedy
        Changes of options that would mend it.

    Attributes
    ----------
    note : Note
        The same three, as one value.

    Examples
    --------
    >>> from skewlens import InputError, choose_threshold
    >>> try:
    ...     choose_threshold([0, 1], [0.2, 0.9], "best")
    ... except InputError as error:
    ...     print(error.note.text[:31])
    'best' is not a threshold rule.
    """

    def __init__(self, text: str, code: str = "refused", remedies: tuple[Remedy, ...] = ()) -> None:
        super().__init__(text)
        self.note = Note(code, text, remedies)

    @classmethod
    def of(cls, note: Note) -> "InputError":
        return cls(note.text, note.code, note.remedies)


class Cancelled(Exception):
    """Raised inside a fit that the user no longer wants."""
