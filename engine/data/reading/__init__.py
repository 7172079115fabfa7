"""From a file's bytes to a typed table: unpack it, find its rows, then decide each column's kind."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from ...notes import Note
from ..source import Source
from ..spelling import find, require
from ..table import Table
from .cells import Cells, Needs
from .columns import Converted, convert, look_at
from .conventions import commonest, settle
from .formats import open_cells

_MOST_COLUMN_NOTES = 20


def read_table(source: Source, *, skip_absent: bool = False) -> Table:
    """An option about a column that the file lacks is refused, or with `skip_absent` passed over.

    Under another encoding, sheet or header row the column may be back, so a page keeps such options.
    """
    options = source.options
    cells = open_cells(source, Needs(text=bool(options.kinds or options.decimal)))
    kinds = {
        require(name, cells.names): kind for name, kind in options.kinds if not skip_absent or find(name, cells.names)
    }
    wanted = [kinds.get(name) for name in cells.names]
    # Arrow's kernels release the GIL, so columns convert side by side.
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        looks = list(pool.map(look_at, cells.names, cells.columns, wanted))
        columns, doubts = settle(cells.names, looks, options, cells.reading)
        converted = list(pool.map(convert, columns, cells.columns, map(bool, wanted)))
    table = assemble(source, cells, converted)
    reading = replace(
        cells.reading,
        decimal=options.decimal or commonest(column.decimal for column in table.columns),
        date_order=options.date_order or commonest(column.date_order for column in table.columns),
        kinds=tuple(kinds.items()),
        keep_rows=options.keep_rows,
    )
    return replace(table, reading=reading, notes=(*doubts.values(), *table.notes))


def assemble(source: Source, cells: Cells, converted: Sequence[Converted]) -> Table:
    values = {column.name: values for column, values, _ in converted}
    frame = pd.DataFrame(values, index=pd.RangeIndex(cells.rows), copy=False)
    notes = [note for each in converted for note in each.notes]
    if len(notes) > _MOST_COLUMN_NOTES:
        text = f"{len(notes) - _MOST_COLUMN_NOTES + 1:,} more columns have such cells."
        notes[_MOST_COLUMN_NOTES - 1 :] = [Note("more-notes", text)]
    columns = tuple(each.column for each in converted)
    return Table(source.name, frame, columns, cells.reading, (*cells.notes, *notes), cells.format, cells.sheets)
