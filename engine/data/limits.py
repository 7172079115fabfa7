"""The largest table that is read. Anything larger is refused before it can exhaust memory."""

from ..errors import InputError

MOST_BYTES = 2 * 1024**3
MOST_ROWS = 20_000_000
MOST_COLUMNS = 10_000
MOST_CELLS = 500_000_000
MOST_CELL_BYTES = 10 * 1024**2


def check_bytes(size: int, name: str) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{name} holds more than the {MOST_BYTES / 1024**3:g} GB that can be read, once unpacked. "
            "Use a sample of its rows."
        )


def check_cell(size: int, where: str) -> None:
    """For a cell, or a line of text."""
    if size > MOST_CELL_BYTES:
        raise InputError(
            f"{where} is longer than the {MOST_CELL_BYTES / 1024**2:g} MB that a cell or a line may hold. "
            "Shorten it, or leave it out."
        )


def check_shape(rows: int, columns: int, name: str, cells: int = 0) -> None:
    """`cells` may be more than rows times columns, where cells hold lists."""
    for amount, most, noun in (
        (columns, MOST_COLUMNS, "columns"),
        (rows, MOST_ROWS, "rows"),
        (max(rows * columns, cells), MOST_CELLS, "cells"),
    ):
        if amount > most:
            raise InputError(f"{name} has {amount:,} {noun}, and at most {most:,} can be read. Use a part of it.")
