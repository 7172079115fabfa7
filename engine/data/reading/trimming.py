"""Names the columns, and removes what is not data: empty rows, repeated headers and totals."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count as counting

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...notes import Note
from ...types import Ints
from ...wording import count
from ..source import KEEP_ROWS
from ..spelling import key, means_missing, quoted, tidy, words
from . import numbers
from .cells import Cells, as_text, decoded, is_encoded, is_text, sample
from .header import looks_like_value

_SUMMARY = re.compile(
    r"((grand|sub|overall) ?)?(totals?|totale|totaal|sum|summe|somme|gesamt\w*|average|mean)( general| result)? ?:?"
)
_MOST_FOOTER_ROWS = 8
_MOST_SUMS_TRIED = 20


def trim(cells: Cells, keep_footer: bool) -> Cells:
    given = [tidy(name) for name in cells.names] + [""] * (len(cells.columns) - len(cells.names))
    kept = [at for at, column in enumerate(cells.columns) if given[at] or not _is_blank(column)]
    columns, notes = [cells.columns[at] for at in kept], list(cells.notes)
    if columns and cells.format not in ("parquet", "arff"):
        headers = _rows_equal_to(columns, [cells.names[at].strip() if given[at] else "" for at in kept])
        blank = _rows_equal_to(columns, [""] * len(columns))
        titles = {} if keep_footer else _titles(columns, blank, headers)
        if len(dropped := np.union1d(np.union1d(headers, blank), list(titles))):
            keep = pa.array(~np.isin(np.arange(cells.rows), dropped))
            columns = [decoded(column).filter(keep) for column in columns]
        if titles:
            text = f"Skipped {count(len(titles), 'title')} between blocks of rows: {quoted(titles.values(), most=3)}."
            notes.append(Note("section-titles", text, KEEP_ROWS))
        if len(np.setdiff1d(headers, blank)):
            notes.append(
                Note("repeated-header", f"Skipped {count(len(headers), 'row')} that repeated the column names.")
            )
        columns, footer = (columns, []) if keep_footer else _without_footer(columns)
        if footer:
            text = f"Skipped {count(len(footer), 'row')} of totals or notes at the end: {quoted(footer)}."
            notes.append(Note("footer", text, KEEP_ROWS))
    names = _distinct([given[at] or f"column {at + 1}" for at in kept])
    if renamed := [name for name, at in zip(names, kept, strict=True) if given[at] not in ("", name)]:
        notes.append(Note("same-names", f"Some columns share a name, so the later ones are called {quoted(renamed)}."))
    return replace(cells, names=names, columns=columns, notes=tuple(notes))


def _distinct(names: list[str]) -> list[str]:
    taken, result = set(names), dict[str, None]()
    numberings = {name: counting(2) for name in taken}
    for name in names:
        if name in result:
            name = next(new for number in numberings[name] if (new := f"{name} ({number})") not in taken)
            taken.add(name)
        result[name] = None
    return list(result)


def _is_blank(column: pa.ChunkedArray) -> bool:
    return not any(str(cell).strip() for cell in sample(column).to_pylist())


def _rows_equal_to(columns: Sequence[pa.ChunkedArray], texts: list[str]) -> Ints:
    """Positions of the rows with these cells. Each column only looks at the rows that are still in question."""
    rows = None
    pairs = list(zip(columns, texts, strict=True))
    if any(_plainly_lacks(*pair) for pair in pairs):
        return np.empty(0, int)
    for column, text in sorted(pairs, key=lambda pair: (is_text(pair[0]), pair[0].null_count)):
        cells = decoded(column if rows is None else column.take(rows))
        equal = _equal(cells, text).fill_null(not text) if is_text(cells) else cells.is_null()
        found = pc.indices_nonzero(equal.combine_chunks()).to_numpy().astype(int)
        rows = found if rows is None else rows[found]
        if not len(rows):
            break
    return np.empty(0, int) if rows is None else rows


def _equal(cells: pa.ChunkedArray, text: str) -> pa.ChunkedArray:
    return pc.equal(pc.ascii_trim_whitespace(cells), text)


def _plainly_lacks(column: pa.ChunkedArray, text: str) -> bool:
    """Whether no cell has this text, where that shows without a look at each."""
    if is_text(column) or (column.null_count and not text):
        return False
    spellings = [chunk.dictionary for chunk in column.chunks] if is_encoded(column) else []
    return not pc.any(_equal(pa.chunked_array(spellings, pa.string()), text)).as_py()


def _titles(columns: Sequence[pa.ChunkedArray], blank: Ints, headers: Ints) -> dict[int, str]:
    """By position, the rows that hold one text alone, after a blank row or before a repeated header."""
    rows = np.setdiff1d(np.union1d(blank[: len(blank) * (len(columns) > 2)] + 1, headers - 1), blank)
    rows = rows[(rows >= 0) & (rows < len(columns[0]) - 1)]
    if len(columns) < 2 or not len(rows):
        return {}
    picked = [decoded(column.take(rows)) for column in columns]
    alone = np.flatnonzero(sum(np.asarray(column.is_valid()).astype(int) for column in picked) == 1)
    texts = {int(rows[at]): next(str(column[at]) for column in picked if column[at].is_valid) for at in alone}
    return {row: text for row, text in texts.items() if not looks_like_value(text) and not means_missing(text)}


def _without_footer(columns: list[pa.ChunkedArray]) -> tuple[list[pa.ChunkedArray], list[str]]:
    labels: list[str] = []
    while len(labels) < _MOST_FOOTER_ROWS and len(columns) > 1 and len(columns[0]) > 2:
        last = [(as_text(column[-1:])[0].as_py() or "").strip() for column in columns]
        if not _is_footer(last, columns):
            break
        labels.insert(0, next(filter(None, last), ""))
        columns = [decoded(column)[:-1] for column in columns]
    return columns, labels


def _is_footer(last: list[str], columns: list[pa.ChunkedArray]) -> bool:
    values = [at for at, text in enumerate(last) if looks_like_value(text)]
    texts = [at for at, text in enumerate(last) if text and not looks_like_value(text) and text != "-"]
    # 'Total 2025' may be a total or a customer. A number that sums up its column decides.
    labelled = any(_SUMMARY.fullmatch(word) for at in texts for word in words(last[at]))
    if labelled and len(texts) <= 2 and any(_is_sum(columns[at]) for at in values[:_MOST_SUMS_TRIED]):
        return True
    if len(texts) > 1:
        return False
    if texts:
        label = last[texts[0]]
        named_total, alone = _SUMMARY.fullmatch(key(label)), not values and len(columns) > 2
        if (named_total or alone) and not pc.any(pc.equal(above := as_text(columns[texts[0]][:-1]), label)).as_py():
            like_above = not all(map(looks_like_value, above[:5].drop_null().to_pylist()))
            return bool(named_total) or not like_above or len(label.split()) > 3 or ":" in label
    return bool(values) and (len(values) > 1 or "" in last) and all(_is_sum(columns[at]) for at in values)


def _is_sum(column: pa.ChunkedArray) -> bool:
    """Whether the last cell is the sum of those above it, several of which count."""

    def parse(cells: pa.ChunkedArray) -> np.ndarray:
        return numbers.parse(decoded(cells), decimal, None).values

    if pa.types.is_timestamp(column.type):
        return False
    decimal = numbers.spelling_of(sample(column)).decimal or "."
    # A total stands out from the first rows, which spares an ordinary last row the full sum.
    last, first = parse(column[-1:])[0], parse(column[:-1][:100])
    if not last or (len(column) > 100 and not abs(last) > np.nansum(np.abs(first)) / 10):
        return False
    above = np.nan_to_num(parse(column[:-1]))
    with np.errstate(over="ignore", invalid="ignore"):
        return bool(np.count_nonzero(above) > 2 and abs(above.sum() - last) <= 1e-4 * abs(last))
