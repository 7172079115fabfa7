"""How the file was read, with a control for every guess."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from engine.analysis.session import Analysis
from engine.data.source import ReadOptions
from pages.common import session
from pages.common.text import plain

from .data_choices import bound, reread

_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB 18030)",
    "big5": "Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
}
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"}
_CHOICES = {
    "decimal": ("Numbers", {".": "Decimal point (1,234.56)", ",": "Decimal comma (1.234,56)"}),
    "date_order": (
        "Dates",
        {"dmy": "Day first (31/01/24)", "mdy": "Month first (01/31/24)", "ymd": "Year first (24/01/31)"},
    ),
}


def doubts(analysis: Analysis) -> None:
    """Asks about whatever the file leaves open."""
    for option, doubt in analysis.table.doubts.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f":orange[:material/help:] {plain(doubt)} Which is right?", width="stretch")
            for answer in doubt.remedies:
                if answer.is_complete:
                    settle = partial(reread, analysis, **answer.changes)
                    st.button(plain(answer.label), f"doubt-{option}-{answer.flags}", on_click=settle)


def show(analysis: Analysis) -> None:
    table, source = analysis.table, analysis.source
    assert table is not None
    assert source is not None
    change = partial(reread, analysis)
    if len(table.sheets) > 1:
        # Another sheet has another layout.
        choose = bound(analysis, "sheet", table.reading.sheet, lambda sheet: change(sheet=sheet, header_row=None))
        st.selectbox("Sheet" if table.format == "workbook" else "File", table.sheets, width=320, **choose)
    if table.format != "parquet":
        layout_controls("read", table.reading, change, is_text=table.format == "text")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for option, (label, names) in _CHOICES.items():
            help_text = "Applies to columns whose cells could be read either way."
            _select("read", option, label, names, table.reading, change, help=help_text)
        if source.options != ReadOptions():
            st.button("Guess everything again", on_click=partial(change, **vars(ReadOptions())))
    if table.format != "parquet":
        keep = bound(analysis, "keep-rows", source.options.keep_rows, lambda keep: change(keep_rows=keep))
        st.checkbox("Keep rows that look like units, totals or notes", **keep)
    st.caption("A column's kind can be changed under Columns.")


def layout_controls(scope: str, options: ReadOptions, change: Callable[..., None], is_text: bool = True) -> None:
    """`change` is called with the option that the user sets."""
    with st.container(horizontal=True):
        st.number_input(
            "Column names are in row",
            min_value=0,
            value=None,
            step=1,
            placeholder="Automatic",
            width=260,
            help="0 means that the columns have no names. Rows above this one are skipped.",
            **bound(session.current(), f"{scope}-header", options.header_row, lambda row: change(header_row=row)),
        )
        if is_text:
            _select(scope, "separator", "Separator", _SEPARATORS, options, change, accept_new_options=True)
            help_text = "Change this if accents or other letters look wrong. Any encoding's name can be typed."
            extras = {"accept_new_options": True, "help": help_text}
            _select(scope, "encoding", "Encoding", _ENCODINGS, options, change, **extras)


def _select(
    scope: str,
    option: str,
    label: str,
    names: Mapping[str, str],
    options: ReadOptions,
    change: Callable[..., None],
    **extras: Any,
) -> None:
    value = getattr(options, option)
    st.selectbox(
        label,
        list(dict.fromkeys([*names, *filter(None, [value])])),
        index=None,
        format_func=lambda choice: names.get(choice, choice),
        placeholder="Automatic",
        width=260,
        **bound(session.current(), f"{scope}-{option}", value, lambda choice: change(**{option: choice})),
        **extras,
    )
