"""From a file's bytes to a typed table: unpack it, find its rows, then decide each column's kind."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import repeat

import pandas as pd
import pyarrow as pa

from ...errors import InputError
from ...notes import Note
from ..source import Kind, ReadOptions, Source
from ..spelling import find, quoted, require
from ..table import Table
from .cells import Cells, Needs
from .columns import Converted, convert
from .conventions import commonest, settle
from .formats import open_cells
from .habits import with_habits
from .looks import look_at

_MOST_COLUMN_NOTES = 20


def read_table(source: Source, *, skip_absent: bool = False) -> Table:
    """An option about a column or a row that the file lacks is refused, or with `skip_absent` passed over.

    Under another encoding, sheet or header row it may be back, so a page keeps such options.
    """
    options = source.options
    cells = open_cells(source, Needs(text=bool(options.kinds or options.decimal)))
    if not skip_absent and (absent := set(options.drop_rows) - set(cells.reading.drop_rows)):
        raise InputError(f"{source.name} has nothing in row {min(absent):,} to drop.")

    def is_wanted(name: str) -> bool:
        return not skip_absent or find(name, cells.names) is not None

    kinds = {require(name, cells.names): kind for name, kind in options.kinds if is_wanted(name)}
    keep_marks = tuple(require(name, cells.names) for name in options.keep_marks if is_wanted(name))
    options = replace(options, kinds=tuple(kinds.items()), keep_marks=keep_marks)
    converted, doubts = type_columns(cells, dict(cells.reading.kinds) | kinds, options)
    for column, _, _, strays, _ in converted:
        if strays and column.missing == cells.rows:
            raise InputError(f"Column {column.name!r} holds no {column.kind}s, only {quoted(strays, most=3)}.")
    return assemble(replace(source, options=options), cells, converted, doubts)


def type_columns(
    cells: Cells, kinds: Mapping[str, Kind], options: ReadOptions, training: Table | None = None
) -> tuple[list[Converted], list[Note]]:
    """Each column's values, and doubts about them. Where the cells leave something open, `training` may settle it."""
    wanted = [kinds.get(name) for name in cells.names]
    trained_on = [None if training is None else training.frame.get(name) for name in cells.names]
    # Arrow's kernels release the GIL, so columns convert side by side.
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        looks = list(pool.map(look_at, cells.names, cells.columns, wanted))
        if training is not None:
            looks = with_habits(cells, looks, options, training)
        columns, doubts = settle(cells.names, looks, options, cells.reading)
        for at, column in enumerate(columns):
            if training is not None and trained_on[at] is not None:
                columns[at] = replace(column, placeholders=training.column(column.name).placeholders)
        return list(pool.map(convert, columns, cells.columns, map(bool, wanted), repeat(options), trained_on)), doubts


def assemble(source: Source, cells: Cells, converted: Sequence[Converted], doubts: Sequence[Note]) -> Table:
    frame = pd.DataFrame({each.column.name: each.values for each in converted}, pd.RangeIndex(cells.rows), copy=False)
    notes = [note for each in converted for note in each.notes]
    if len(notes) > _MOST_COLUMN_NOTES:
        text = f"{len(notes) - _MOST_COLUMN_NOTES + 1:,} more columns have such cells."
        notes[_MOST_COLUMN_NOTES - 1 :] = [Note("more-notes", text)]
    columns, options = tuple(each.column for each in converted), source.options
    reading = replace(
        options,
        **{
            name: getattr(cells.reading, name) for name in ("encoding", "sheet", "separator", "header_row", "drop_rows")
        },
        decimal=options.decimal or commonest(column.decimal for column in columns),
        date_order=options.date_order or commonest(column.date_order for column in columns),
    )
    return Table(source.name, frame, columns, reading, (*doubts, *cells.notes, *notes), cells.format, cells.sheets)
