"""Puts the values of new rows in the training table's terms, where there is only one way to do so."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from ..notes import Note
from .reading.cells import is_text
from .reading.columns import Converted
from .spelling import TRUTHS, key, letters_key, loose_key, means_missing, quoted, truth
from .table import Table


def with_truths_as_numbers(cells: pa.ChunkedArray, trained_on: pd.Series | None) -> pa.ChunkedArray:
    """Where training had only 0 and 1, yes and no are those."""
    if trained_on is None or trained_on.dtype != float or not is_text(cells):
        return cells
    if not (trained_on.iloc[:1000].dropna().isin((0, 1)).all() and trained_on.dropna().isin((0, 1)).all()):
        return cells
    known = pc.index_in(pc.utf8_lower(pc.utf8_trim_whitespace(cells)), pa.array(TRUTHS.keys()))
    return pc.coalesce(pa.array([str(int(value)) for value in TRUTHS.values()], cells.type).take(known), cells)


def in_training_terms(new: Converted, table: Table, factor: float | None) -> Converted:
    before, trained_on = table.column(new.column.name), table.frame[new.column.name]
    if factor is not None and before.kind != "number":
        raise InputError(f"Column {before.name!r} does not hold numbers, so it cannot be multiplied.")
    if before.kind == "category":
        return _with_known_labels(new, trained_on.cat.categories.tolist(), had_gaps=before.missing > 0)
    if before.kind == "date":
        return new._replace(column=replace(new.column, calendar=before.calendar))
    if factor is not None:
        return _multiplied(new, factor, before.unit)
    if new.column.unit == "%" and before.unit is None and trained_on.abs().quantile(0.75) <= 1:
        note = Note("percent-as-fraction", f"In {before.name!r}, 12% is read as 0.12, since training had fractions.")
        return _multiplied(new, 0.01, None)._replace(notes=(*new.notes, note))
    return new


def _multiplied(new: Converted, factor: float, unit: str | None) -> Converted:
    """To 15 digits, so that 0.193 becomes 19.3 and stays on its side of a split at that value."""
    codes, distinct = pd.factorize(new.values * factor, use_na_sentinel=False)
    values = np.array([float(f"{value:.15g}") for value in distinct.tolist()])[codes]
    return new._replace(column=replace(new.column, unit=unit), values=values)


def _with_known_labels(new: Converted, levels: Sequence[str], had_gaps: bool) -> Converted:
    labels = new.values.categories.tolist()
    meant = _known_labels(labels, levels)
    # Programs write a gap as NA, and read the label NA as a gap.
    stand_ins = [] if had_gaps else [level for level in levels if means_missing(level) and level not in meant]
    gap = stand_ins[0] if len(stand_ins) == 1 and new.column.missing else None
    values = pd.Categorical([*meant, gap], sorted(set(filter(None, [*meant, gap]))))[new.values.codes]
    pairs = [(label, known) for label, known in zip([*labels, ""], [*meant, gap], strict=True) if known]
    notes = new.notes
    if respelled := [(label, known) for label, known in pairs if loose_key(label) != loose_key(known)]:
        cells, known = zip(*respelled, strict=True)
        verb = "is" if len(cells) == 1 else "are"
        text = (
            f"In {new.column.name!r}, {quoted(cells, most=3)} {verb} read as {quoted(known, most=3)}, as in training."
        )
        notes = (*notes, Note("matched-spellings", text))
    return new._replace(column=replace(new.column, missing=int(values.isna().sum())), values=values, notes=notes)


def _known_labels(labels: Sequence[str], levels: Sequence[str]) -> list[str | None]:
    """For each label, the only level that it can be a spelling of; otherwise itself, or None if it marks a gap."""
    found = {label: label for label in set(labels).intersection(levels)}
    # 1 is yes only in a column of nothing but yes and no.
    is_yes_or_no = all(truth(level) is not None or means_missing(level) for level in levels)
    for fold in (key, loose_key, letters_key, *([truth] if is_yes_or_no else [])):
        if len(found) == len(labels):
            break
        folded = list(map(fold, levels))
        times = Counter(folded)
        only = {each: level for each, level in zip(folded, levels, strict=True) if times[each] == 1}
        only.pop(None, None)
        found |= {label: only[fold(label)] for label in labels if label not in found and fold(label) in only}
    return [found.get(label) or (None if _marks_gap(label) else label) for label in labels]


def _marks_gap(label: str) -> bool:
    return means_missing(label) and key(label) not in ("none", "nil", "unknown")
