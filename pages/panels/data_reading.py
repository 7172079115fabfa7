"""How a file was read, with a control for every guess. Each calls `change` with the options that the user sets."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from engine.analysis.session import Analysis
from engine.data.reading.decoding import CODE_PAGES
from engine.data.source import ReadOptions
from engine.data.table import Table
from engine.notes import Note
from pages.common import session
from pages.common.text import plain

from .data_choices import bound, reread

Change = Callable[..., None]

_ENCODINGS = {"utf-8": "UTF-8", "utf-16": "UTF-16"} | {page: f"{name} ({page})" for page, name in CODE_PAGES.items()}
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"}
_CHOICES = {
    "decimal": ("Numbers", {".": "Decimal point (1,234.56)", ",": "Decimal comma (1.234,56)"}),
    "date_order": (
        "Dates",
        {"dmy": "Day first (31/01/24)", "mdy": "Month first (01/31/24)", "ymd": "Year first (24/01/31)"},
    ),
}
_WIDTH = 260


def doubts(analysis: Analysis) -> None:
    questions("doubt", [note for note in analysis.table.notes if note.is_doubt], partial(reread, analysis))


def show(analysis: Analysis) -> None:
    assert analysis.source is not None
    controls("read", analysis.source.options, analysis.table, partial(reread, analysis))
    st.caption("A column's kind can be changed under Columns.")


def questions(scope: str, notes: Iterable[Note], change: Change) -> None:
    """Doubts, or the note of a refusal, each with a button for every answer that needs no typing."""
    for at, note in enumerate(notes):
        with st.container(border=True, gap="xsmall"):
            st.markdown(f":orange[:material/help:] {plain(note)}{' Which is right?' * note.is_doubt}")
            with st.container(horizontal=True):
                for answer in note.remedies:
                    if answer.is_complete:
                        key = f"{scope}-{at}-{answer.flags}"
                        st.button(plain(answer.label), key, on_click=partial(change, **answer.changes))


def controls(scope: str, options: ReadOptions, table: Table | None, change: Change) -> None:
    """`options` are the user's own. `table` is what came of them, or None if the file was refused."""
    found, file_format = (options, "text") if table is None else (table.reading, table.format)
    if table is not None and len(table.sheets) > 1:
        # Another sheet has another layout.
        choose = _bound(scope, "sheet", found.sheet, lambda sheet: change(sheet=sheet, header_row=None, drop_rows=()))
        st.selectbox("Sheet" if file_format == "workbook" else "File", table.sheets, width=_WIDTH, **choose)
    layout_controls(scope, found, change, file_format)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for option, (label, names) in _CHOICES.items():
            help_text = "Applies to columns whose cells could be read either way."
            _select(scope, option, label, names, found, change, help=help_text)
        marked = [column.name for column in table.columns if column.placeholders] if table else []
        if marked or found.keep_marks:
            _several(scope, "keep_marks", "Keep marks such as -9999 as numbers in", marked, found, change)
    with st.container(horizontal=True, vertical_alignment="center"):
        if file_format in ("text", "workbook"):
            keep = _bound(scope, "keep-rows", options.keep_rows, lambda keep: change(keep_rows=keep))
            st.checkbox("Keep rows that look like units, totals or notes", **keep)
        if options != ReadOptions():
            st.button("Guess everything again", f"{scope}-again", on_click=partial(change, **vars(ReadOptions())))


def layout_controls(scope: str, options: ReadOptions, change: Change, file_format: str = "text") -> None:
    with st.container(horizontal=True):
        if file_format in ("text", "workbook"):
            st.number_input(
                "Column names are in row",
                min_value=0,
                value=None,
                step=1,
                placeholder="Automatic",
                width=_WIDTH,
                help="0 means that the columns have no names. Rows above this one are skipped.",
                **_bound(scope, "header", options.header_row, lambda row: change(header_row=row)),
            )
        if file_format == "text":
            _select(scope, "separator", "Separator", _SEPARATORS, options, change, accept_new_options=True)
        if file_format in ("text", "arff"):
            help_text = "Change this if accents or other letters look wrong. Any encoding's name can be typed."
            _select(scope, "encoding", "Encoding", _ENCODINGS, options, change, accept_new_options=True, help=help_text)
        st.text_input(
            "Drop rows",
            placeholder="Such as 41, 302",
            width=_WIDTH,
            help="By their numbers in the file, as an editor or a spreadsheet shows them. A note says what they held.",
            **_bound(scope, "drop-rows", ", ".join(map(str, options.drop_rows)), partial(_drop, change)),
        )


def conversions(scope: str, options: ReadOptions, change: Change) -> None:
    """For new rows: the columns that are converted to the unit of training, and those that are used as they are."""
    with st.container(horizontal=True):
        extras = {"accept_new_options": True, "placeholder": "Such as weight=0.4536"}
        _several(scope, "multiply", "Multiply columns", (), options, change, **extras)
        if options.accept:
            _several(scope, "accept", "Used as they are", (), options, change)


def _drop(change: Change, typed: str) -> None:
    words = typed.replace(",", " ").split()
    if all(word.isdecimal() and len(word) < 10 for word in words):
        change(drop_rows=tuple(sorted(set(map(int, words)))))
    else:
        st.toast("Give the rows to drop by their numbers, such as 41, 302.")


def _bound(scope: str, name: str, value: Any, apply: Callable[[Any], None]) -> dict[str, Any]:
    return bound(session.current(), f"{scope}-{name}", value, apply)


def _several(
    scope: str, option: str, label: str, offered: Sequence[str], options: ReadOptions, change: Change, **extras: Any
) -> None:
    chosen = list(getattr(options, option))
    wiring = _bound(scope, option, chosen, lambda choices: change(**{option: tuple(choices)}))
    st.multiselect(label, list(dict.fromkeys([*chosen, *offered])), width=_WIDTH, **wiring, **extras)


def _select(
    scope: str, option: str, label: str, names: Mapping[str, str], options: ReadOptions, change: Change, **extras: Any
) -> None:
    value = getattr(options, option)
    st.selectbox(
        label,
        list(dict.fromkeys([*names, *filter(None, [value])])),
        index=None,
        format_func=lambda choice: names.get(choice, choice),
        placeholder="Automatic",
        width=_WIDTH,
        **_bound(scope, option, value, lambda choice: change(**{option: choice})),
        **extras,
    )
