"""Tells a file's format from its first bytes, unpacks it, and hands it to the right reader."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from dataclasses import replace
from pathlib import PurePosixPath

import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...notes import Note, choose
from ..limits import MOST_BYTES, MOST_CELL_BYTES, check_bytes, check_cell, check_shape
from ..source import Source
from ..spelling import quoted, require
from .cells import Cells, Needs, is_text
from .delimited import read_text
from .lines import cells_of_any_length
from .parquet import read_parquet
from .trimming import trim
from .workbook import read_workbook

_ZIP = b"PK\x03\x04"
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_STREAMS = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}
_TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".tab", ".xlsx", ".xls", ".ods", ".parquet", ".gz", ".arff", ".dat"}
_UNPACKING_ERRORS = (OSError, EOFError, RuntimeError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_MOST_LAYERS = 3
_UNPACKED_AT_ONCE = 256 * 1024**2


def open_cells(source: Source, needs: Needs) -> Cells:
    check_bytes(len(source.data), source.name)
    with cells_of_any_length():
        cells = trim(_read(source, needs, _MOST_LAYERS), source.options.keep_rows)
    if not cells.rows:
        raise InputError(f"{source.name} has no rows of data.")
    check_shape(cells.rows, len(cells.columns), source.name)
    for name, column in zip(cells.names, cells.columns, strict=True):
        check_cell(_longest_cell(column), f"A cell in {quoted([name])}")
    return cells


def _longest_cell(column: pa.ChunkedArray) -> int:
    """Or 0, where no chunk is large enough to hold one that is over the limit."""
    large = [chunk for chunk in column.chunks if is_text(column) and chunk.nbytes > MOST_CELL_BYTES]
    return max((pc.max(pc.binary_length(chunk)).as_py() or 0 for chunk in large), default=0)


def _read(source: Source, needs: Needs, layers: int) -> Cells:
    opening = source.data[:4096]
    if opening.startswith(b"PAR1") and b"\0" in opening:
        return read_parquet(source)
    if opening.startswith(_OLD_WORKBOOK):
        return read_workbook(source)
    if not opening.startswith((_ZIP, *_STREAMS)):
        return read_text(source, needs)
    if not layers:
        raise InputError(f"{source.name} is an archive of archives. Unpack it, and use the table inside.")
    try:
        inner, members = _unzip(source) if opening.startswith(_ZIP) else (_decompress(source), ())
    except InputError:
        raise
    except _UNPACKING_ERRORS as error:
        raise InputError(f"{source.name} cannot be unpacked: it is damaged, cut short or has a password.") from error
    if inner is None:
        return read_workbook(source)
    if len(members) < 2:
        return _read(inner, needs, layers - 1)
    cells = _read(replace(inner, options=replace(inner.options, sheet=None)), needs, layers - 1)
    note = Note("several-files", f"Read {inner.name!r}, the largest of {quoted(members)}.", choose("sheet"))
    notes = () if source.options.sheet else (note,)
    return replace(cells, reading=replace(cells.reading, sheet=inner.name), sheets=members, notes=notes + cells.notes)


def _unzip(source: Source) -> tuple[Source | None, tuple[str, ...]]:
    """The chosen file of an archive and the names to choose from; no file if the archive is a workbook."""
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        sizes = {info.filename: info.file_size for info in archive.infolist() if not info.is_dir()}
        if {"[Content_Types].xml", "content.xml"} & sizes.keys():
            check_bytes(sum(sizes.values()), source.name)
            return None, ()
        shown = [name for name in sizes if not PurePosixPath(name).name.startswith(".")]
        members = [name for name in shown if PurePosixPath(name).suffix.lower() in _TABLE_SUFFIXES] or shown
        if not members:
            raise InputError(f"{source.name} is an empty archive.")
        chosen = max(members, key=sizes.__getitem__)
        if source.options.sheet and len(members) > 1:
            chosen = require(source.options.sheet, members, "file")
        check_bytes(sizes[chosen], source.name)
        with archive.open(chosen) as member:
            return Source(chosen, member.read(sizes[chosen]), source.options), tuple(members)


def _decompress(source: Source) -> Source:
    opener = next(opener for start, opener in _STREAMS.items() if source.data[: len(start)] == start)
    with opener(io.BytesIO(source.data)) as stream:  # type: ignore[operator]
        data = stream.read(_UNPACKED_AT_ONCE)
        if len(data) == _UNPACKED_AT_ONCE:
            # A stream does not state its size. Seeking measures it without holding it in memory.
            check_bytes(stream.seek(MOST_BYTES + 1), source.name)
            stream.seek(0)
            data = stream.read()
    return replace(source, data=data)
