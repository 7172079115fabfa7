"""A list of rows, any of which opens its card in the list's place."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from engine.analysis.rows import Row, file_row, table_row
from engine.analysis.scoring import Scorer
from engine.analysis.session import Analysis
from engine.data.source import Source
from engine.training.result import Result
from engine.types import Ints
from engine.wording import free_name

MOST_CELLS = 50_000


def show(
    analysis: Analysis,
    result: Result,
    shown: pd.DataFrame,
    row_at: Callable[[int], Row],
    key: str,
    **options: Any,
) -> None:
    """`row_at` gives the row at a place in `shown`. The `options` are those of `st.dataframe`."""
    _list_or_card(analysis, result, shown, row_at, key, options, [])


def of_table(analysis: Analysis, result: Result, numbers: Ints, key: str, first: Sequence[str] = ()) -> None:
    """The table's rows with these numbers. The target and the columns in `first` lead."""
    table, dataset = analysis.table, result.dataset
    kept = numbers[: max(MOST_CELLS // table.frame.shape[1], 20)]
    order = [name for name in dict.fromkeys([dataset.question.target, *first, *table.frame]) if name in table.frame]
    shown = table.frame.iloc[kept][order]
    shown.insert(0, free_name("row", order), kept)
    show(analysis, result, shown, lambda place: table_row(table, dataset, int(kept[place])), key, height=290)
    if len(kept) < len(numbers):
        st.caption(f"The list has the first {len(kept):,} of {len(numbers):,}.")


def of_file(analysis: Analysis, result: Result, shown: pd.DataFrame, source: Source, **options: Any) -> None:
    """Some of a scored file's rows, whose index counts the file's rows from 0."""
    table, columns = analysis.table, Scorer.of(analysis.state, result).columns

    def row_at(place: int) -> Row:
        return file_row(table, result.dataset, columns, source, int(shown.index[place]))

    show(analysis, result, shown, row_at, "file-row", **options)


@st.fragment
def _list_or_card(
    analysis: Analysis,
    result: Result,
    shown: pd.DataFrame,
    row_at: Callable[[int], Row],
    key: str,
    options: dict[str, Any],
    opened: list[Row],
) -> None:
    """`opened` lasts until the list is drawn anew, so a card never outlives the rows that it was picked from."""
    if opened:
        from . import row_card  # It brings in the compiler, which a list of imported scores does not need.

        st.button("Back to the rows", f"{key}-back", icon=":material/arrow_back:", on_click=opened.clear)
        row_card.show(analysis, result, opened[0], key)
        return
    name = free_name("why", shown.columns)

    def open_card() -> None:
        opened.append(row_at(st.session_state[key].row))

    link = st.column_config.ButtonColumn("", width=76, pinned=True, on_click=open_card, key=key)
    columns = {name: link, **options.get("column_config", {})}
    settings: dict[str, Any] = {**options, "hide_index": True, "column_config": columns}
    st.dataframe(shown.assign(**{name: "Why?"})[[name, *shown.columns]], **settings)
