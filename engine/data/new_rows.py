"""Reads a file of new rows with the reader of the training table, and stops where a column has changed its meaning."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from ..errors import InputError
from ..notes import Note, Remedy, choose
from .comparing import Comparison, differences
from .matching import in_training_terms, with_truths_as_numbers
from .misreadings import misreading
from .reading import assemble, type_columns
from .reading.cells import Cells, Needs, as_text
from .reading.conventions import DATE_ORDERS
from .reading.formats import open_cells
from .source import ReadOptions, Source
from .spelling import find, quoted, require
from .table import Table


class NewRows(NamedTuple):
    """`typed` has the columns that were asked for. `written` has the same rows, and every cell as the user wrote it."""

    typed: Table
    written: pd.DataFrame


def read_new_rows(source: Source, table: Table, columns: Sequence[str], optional: Sequence[str] = ()) -> NewRows:
    """Columns of a new file under their names, kinds and labels in `table`, whatever their order or spelling there.

    One of `columns` that is absent or seems misread raises an `InputError`, whose remedies are changes to the source's
    options. Those of `optional`, such as the outcome or a weight, are read if the file has them, even if `table` has
    not, and what would have stopped them is a doubt among the notes. Their empty cells are not remarked on.
    """
    cells = open_cells(source, Needs(text=True, legacy_encoding=_legacy_encoding(table)))
    found = _find_columns(cells, table, columns, optional, source.name)
    options = _with_exact_names(source.options, [*found, *(name for name in cells.names if name not in found.values())])
    by_name = dict(zip(cells.names, cells.columns, strict=True))
    chosen = [with_truths_as_numbers(by_name[there], table.frame.get(name)) for name, there in found.items()]
    kinds = dict(options.kinds) | {column.name: column.kind for column in table.columns}
    converted, doubts = type_columns(replace(cells, names=list(found), columns=chosen), kinds, options, table)

    for at, name in enumerate(found):
        if name not in table.frame:
            continue
        new = in_training_terms(converted[at], table, options.factors.get(name))
        pair = Comparison(table.column(name), table.frame[name], new, source.name, is_needed=name in columns)
        notes = [*new.notes, *differences(pair)]
        if stop := _unclear_order(pair) or misreading(pair, options):
            # Letters that are garbled look like other labels or units.
            answers = _answers(cells) if stop.code in ("changed-labels", "changed-kind", "changed-unit") else ()
            notes.insert(0, _stop_or_note(replace(stop, remedies=answers + stop.remedies), pair, options))
        converted[at] = new._replace(notes=tuple(notes))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        written = dict(zip(cells.names, pool.map(_as_written, cells.columns), strict=True))
    return NewRows(assemble(source, cells, converted, doubts), pd.DataFrame(written, copy=False))


def _legacy_encoding(table: Table) -> str | None:
    """Text that is not Unicode is taken to be in the same code page as the training file."""
    encoding = table.reading.encoding
    return None if encoding is None or encoding.startswith(("utf", "ascii")) else encoding


def _find_columns(
    cells: Cells, table: Table, columns: Sequence[str], optional: Sequence[str], file: str
) -> dict[str, str]:
    """For each name, the one that its column has in the new file."""
    # A name that is exactly that of another training column is no respelling of this one.
    free = [name for name in cells.names if name not in table.frame.columns]
    found = {name: name if name in cells.names else find(name, free) for name in (*columns, *optional)}
    if missing := [name for name in columns if found[name] is None]:
        noun = "column" if len(missing) == 1 else "columns"
        remedies = choose("sheet") if len(cells.sheets) > 1 else _answers(cells)
        text = f"{file} lacks the {noun} {quoted(missing, most=8)}, which the model needs."
        raise InputError(text, "missing-columns", remedies)
    return {name: there for name, there in found.items() if there is not None}


def _answers(cells: Cells) -> tuple[Remedy, ...]:
    """The other answers to doubts about the file as a whole."""
    return tuple(remedy for note in cells.notes if note.is_doubt for remedy in note.remedies[1:])


def _with_exact_names(options: ReadOptions, names: list[str]) -> ReadOptions:
    return replace(
        options,
        kinds=tuple((find(name, names) or name, kind) for name, kind in options.kinds),
        keep_marks=tuple(require(name, names) for name in options.keep_marks),
        accept=tuple(require(name, names) for name in options.accept),
        multiply=tuple(f"{require(name, names)}={factor:.12g}" for name, factor in options.factors.items()),
    )


def _unclear_order(pair: Comparison) -> Note | None:
    if pair.new.column.kind != "date" or not pair.new.column.guessed or not pair.is_needed:
        return None
    text = (
        f"The dates in {pair.name!r} of {pair.file} are not written like those of training, and could have the day "
        "or the month first."
    )
    return Note("unclear-date-order", text, DATE_ORDERS)


def _stop_or_note(stop: Note, pair: Comparison, options: ReadOptions) -> Note:
    if pair.name in options.accept:
        return Note(stop.code, f"{stop.text} It is used as it is, as asked.")
    go_on = Remedy("Use it as it is", {"accept": (*options.accept, pair.name)})
    # Saying which comes first is the way to go on with unclear dates.
    remedies = stop.remedies if stop.remedies == DATE_ORDERS else (*stop.remedies, go_on)
    if pair.is_needed:
        raise InputError(stop.text, stop.code, remedies)
    return Note(stop.code, stop.text, remedies, is_doubt=True)


def _as_written(cells: pa.ChunkedArray) -> pd.api.extensions.ExtensionArray:
    return pd.array(as_text(cells).fill_null(""), dtype="str")
