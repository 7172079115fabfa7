"""A file as the user gave it, with their choices about how to read it."""

import math
import mmap
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from ..errors import InputError
from ..notes import Remedy
from ..storable import storable
from .limits import check_bytes
from .spelling import quoted

Kind = Literal["number", "category", "date", "text"]
DateOrder = Literal["dmy", "mdy", "ymd"]
Bytes = bytes | mmap.mmap

KEEP_ROWS = (Remedy("Keep such rows", {"keep_rows": True}),)


@storable("read-options")
@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None, or a column absent from `kinds`, means 'work it out from the file'.

    `sheet` names a workbook's sheet, or one file in a zip archive. `header_row` counts from 1, and 0 says
    that the columns have no names. `decimal` is '.' or ','. `kinds` pairs column names with their kinds.
    `keep_rows` keeps rows below the names that look like units, totals or notes. `drop_rows` are left out; they
    count from 1 as the lines of the file or the rows of the sheet do. `keep_marks` names columns in which a number
    such as -9999 is meant. `last_year` is the latest year that two digits can stand for.

    Two options are for new rows that differ from training's: `multiply` converts columns, as in 'rate=100', and
    `accept` names columns to be used as they are.
    """

    encoding: str | None = None
    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    date_order: DateOrder | None = None
    kinds: tuple[tuple[str, Kind], ...] = ()
    keep_rows: bool = False
    drop_rows: tuple[int, ...] = ()
    keep_marks: tuple[str, ...] = ()
    last_year: int | None = None
    multiply: tuple[str, ...] = ()
    accept: tuple[str, ...] = ()

    @property
    def factors(self) -> dict[str, float]:
        return dict(map(_factor, self.multiply))

    def __post_init__(self) -> None:
        for entry in self.multiply:
            _factor(entry)
        if self.last_year is not None and not 1900 <= self.last_year <= 2200:
            raise InputError(f"The last year must lie between 1900 and 2200, not {self.last_year}.")
        _check("The decimal mark", self.decimal, (".", ","))
        _check("The date order", self.date_order, get_args(DateOrder))
        for name, kind in self.kinds:
            _check(f"The kind of {name!r}", kind, get_args(Kind))


def _factor(entry: str) -> tuple[str, float]:
    name, _, text = entry.rpartition("=")
    with suppress(ValueError):
        if name and math.isfinite(factor := float(text)) and factor:
            return name, factor
    raise InputError(f"To multiply a column, give its name and a number, as in rate=100, not {entry!r}.")


def _check(subject: str, value: str | None, choices: tuple[str, ...]) -> None:
    if value is not None and value not in choices:
        raise InputError(f"{subject} must be {quoted(choices, 'or')}, not {value!r}.")


@storable("source")
@dataclass(frozen=True)
class Source:
    """A file's name and bytes. The format is told from the bytes, never from the name."""

    name: str
    data: Bytes = field(repr=False)
    options: ReadOptions = ReadOptions()

    @classmethod
    def from_path(cls, path: str | Path, options: ReadOptions | None = None) -> "Source":
        return cls._open(Path(path), options, Path.read_bytes)

    @classmethod
    def mapped(cls, path: str | Path, options: ReadOptions | None = None) -> "Source":
        """Spares the copy, for a file that is read at once and not kept: its bytes change if the file does."""
        return cls._open(Path(path), options, _mapped)

    @classmethod
    def _open(cls, path: Path, options: ReadOptions | None, load: Callable[[Path], Bytes]) -> "Source":
        try:
            check_bytes(path.stat().st_size, path.name)
            return cls(path.name, load(path), options or ReadOptions())
        except OSError as error:
            raise InputError(f"Cannot open {path}: {(error.strerror or str(error)).lower()}.") from error


def _mapped(path: Path) -> Bytes:
    """Pipes and empty files have no size, and cannot be mapped."""
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if path.stat().st_size else file.read()
