"""Joins a file of test rows under the training table."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from ..errors import InputError
from .identifiers import find_roles
from .limits import check_shape
from .new_rows import read_new_rows
from .predictors import unusable
from .source import Source
from .spelling import find
from .table import Column, Table

FILE_COLUMN = "(from file)"
TRAINING_FILE, TEST_FILE = "training", "test"


def join_test_file(table: Table, source: Source, unused: Collection[str] = ()) -> Table:
    """The table with the rows of `source` below its own, read in the same way, and told apart by FILE_COLUMN.

    A `Question` with a `test_file` then tests on them. Columns that the file lacks are blank in its rows.
    One that seems misread is refused, unless it is an identifier or among the `unused`.
    """
    table = without_test_file(table)
    written = read_new_rows(source, table, ()).written.columns
    free = [name for name in written if name not in table.frame.columns]
    shared = [name for name in table.frame.columns if name in written or find(name, free)]
    if not shared:
        raise InputError(f"{source.name} has none of the columns of {table.name}, so it cannot test its models.")
    unused = {*unused, *unusable(table, shared, find_roles(table, shared))}
    needed = [name for name in shared if name not in unused]
    tested = read_new_rows(source, table, needed, [name for name in shared if name in unused]).typed
    sizes = len(table.frame), len(tested.frame)
    check_shape(sum(sizes), len(table.columns), f"{table.name} with {source.name}")
    values = {name: _stacked(own, tested.frame.get(name), sizes[1]) for name, own in table.frame.items()}
    values[FILE_COLUMN] = pd.Series(pd.Categorical.from_codes(np.repeat([0, 1], sizes), [TRAINING_FILE, TEST_FILE]))
    columns = [replace(column, missing=int(values[column.name].isna().sum())) for column in table.columns]
    # Its remedies would change how the training file is read.
    notes = [
        replace(
            note,
            code=f"test-file-{note.code}",
            text=note.text if source.name in note.text else f"{source.name}: {note.text}",
            remedies=(),
            is_doubt=False,
        )
        for note in tested.notes
        if not note.is_doubt or "accept" not in note.options
    ]
    return replace(
        table,
        frame=pd.DataFrame(values, copy=False),
        columns=(*columns, Column(FILE_COLUMN, "category", 0)),
        notes=(*table.notes, *notes),
    )


def spelled_like(source: Source, training: Source) -> Source:
    """The second file with what the user said of new rows, and of the first one's layout if both are of one type."""
    names = ["multiply", "accept", "decimal", "date_order"]
    if PurePath(source.name).suffix.lower() == PurePath(training.name).suffix.lower():
        names += ["encoding", "separator", "header_row", "keep_rows", "last_year"]
    return replace(source, options=replace(source.options, **{name: getattr(training.options, name) for name in names}))


def without_test_file(table: Table) -> Table:
    """The training table as it was before any test file was joined."""
    if FILE_COLUMN not in table.frame.columns:
        return table
    bare = take_rows(table, np.asarray(table.frame[FILE_COLUMN] == TRAINING_FILE))
    return replace(
        bare,
        frame=bare.frame.drop(columns=FILE_COLUMN),
        columns=tuple(column for column in bare.columns if column.name != FILE_COLUMN),
        notes=tuple(note for note in table.notes if not note.code.startswith("test-file-")),
    )


def take_rows(table: Table, kept: np.ndarray) -> Table:
    frame = table.frame[kept].reset_index(drop=True)
    for name in frame.select_dtypes("category"):
        frame[name] = frame[name].cat.remove_unused_categories()
    columns = tuple(replace(column, missing=int(frame[column.name].isna().sum())) for column in table.columns)
    return replace(table, frame=frame, columns=columns)


def _stacked(above: pd.Series, below: pd.Series | None, rows: int) -> pd.Series:
    if below is None:
        return above.reindex(pd.RangeIndex(len(above) + rows))
    if isinstance(above.dtype, pd.CategoricalDtype):
        levels = below.cat.categories.astype(above.cat.categories.dtype)
        return pd.Series(union_categoricals([above, below.cat.set_categories(levels)]))
    return pd.concat([above, below], ignore_index=True)
