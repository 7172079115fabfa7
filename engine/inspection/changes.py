"""The smallest realistic changes that would carry a row across the threshold.

A new value is always that of some training row, outside the far tails, and never one that training rows plainly avoid
beside the row's other values. Sets of changes are grown column by column in a beam, so the search is not exhaustive.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..data.spelling import require
from ..models.rules import amount_text
from ..types import Bools, Floats
from ..wording import count, listing
from .explainer import Explainer
from .phrasing import cell_text

CAVEAT = "This describes the model, not a cause: making the change may not change the outcome."

_MOST_COLUMNS, _BEAM, _VALUES_TRIED, _BANDS = 3, 24, 24, 8
# A change's size is the share of training rows that it passes. A new label, or a filled gap, counts as this much.
_OTHER_LABEL = 0.5
# Two values do not go together if no training row has both, although chance would give this many.
_EXPECTED_TOGETHER = 10

# For each changed column, by position, the training row whose value it takes.
Edits = dict[int, int]


@dataclass(frozen=True)
class Change:
    """`old` and `new` are in words, and `value` is the new one as `Explainer.what_if` takes it."""

    column: str
    old: str
    new: str
    value: Any


@dataclass(frozen=True)
class Counterfactual:
    changes: tuple[Change, ...]
    score: float
    flagged: bool

    @property
    def sentence(self) -> str:
        edits = listing([f"{change.column} were {change.new} instead of {change.old}" for change in self.changes])
        verdict = "be flagged" if self.flagged else "not be flagged"
        return f"If {edits}, it would score {amount_text(self.score, digits=3)} and {verdict}."


@dataclass(frozen=True)
class Counterfactuals:
    """Those with the fewest columns come first, and then the smallest. None holds all the columns of an earlier one."""

    found: tuple[Counterfactual, ...]

    @property
    def sentence(self) -> str:
        if self.found:
            return f"{self.found[0].sentence} {CAVEAT}"
        return (
            f"No realistic change to up to {count(_MOST_COLUMNS, 'allowed column')} was found to cross the threshold."
        )


def smallest_changes(
    explainer: Explainer, row: pd.DataFrame, threshold: float, allowed: Collection[str] | None = None, most: int = 3
) -> Counterfactuals:
    """Up to `most` ways across `threshold`, in either direction, that change only `allowed` columns (default: any)."""
    names = explainer.columns if allowed is None else {require(name, explainer.table.frame.columns) for name in allowed}
    search = _Search(explainer, row, threshold)
    steps = [(j, donor) for j, name in enumerate(explainer.columns) if name in names for donor in search.donors(j)]
    found: list[Edits] = []
    beam: list[Edits] = [{}]
    for _ in range(_MOST_COLUMNS):
        tried = [{**edits, j: donor} for edits in beam for j, donor in steps if j not in edits]
        tried = [edits for edits in tried if not any(earlier.keys() <= edits.keys() for earlier in found)]
        if not tried or len(found) >= most:
            break
        scores = search.scores(tried)
        crosses, sizes = search.crosses(scores), np.array([search.size(edits) for edits in tried])
        best = search.first_of_each([tried[i] for i in np.argsort(sizes, kind="stable") if crosses[i]], 2 * most)
        found += sorted(map(search.tightened, best), key=search.size)
        nearest = np.lexsort((sizes, abs(scores - threshold)))
        beam = search.first_of_each([tried[i] for i in nearest if not crosses[i]], _BEAM, is_final=False)
    return Counterfactuals(tuple(map(search.described, found[:most])))


class _Search:
    """The row itself is the last of `cells` and `X`, after the training rows that lend their values."""

    def __init__(self, explainer: Explainer, row: pd.DataFrame, threshold: float) -> None:
        self.explainer, self.threshold = explainer, threshold
        self.cells = pd.concat([explainer.typical_rows, row[list(explainer.columns)]], ignore_index=True)
        self.X = explainer.encode(self.cells)
        self.is_flagged = bool(explainer.score(self.X[-1:])[0] > threshold)
        self.is_ordered = [explainer.table.column(name).kind in ("number", "date") for name in explainer.columns]
        columns = [column for _, column in self.cells.items()]
        self.ranks = np.column_stack(
            [
                column.rank(pct=True) if is_ordered else np.where(column.isna(), np.nan, pd.factorize(column)[0])
                for column, is_ordered in zip(columns, self.is_ordered, strict=True)
            ]
        )
        self.bands = np.nan_to_num(np.where(self.is_ordered, np.ceil(self.ranks * _BANDS), self.ranks), nan=-1)
        self._judged: dict[tuple[bytes, frozenset[int]], bool] = {}
        gaps = abs(self.ranks - self.ranks[-1])
        self.sizes = np.where(np.isnan(gaps) | ~np.array(self.is_ordered), _OTHER_LABEL, gaps)

    def donors(self, j: int, most: int | None = _VALUES_TRIED) -> list[int]:
        """A row for each other value of a column, spread along its range, or its commonest labels."""
        ranks = self.ranks[:-1, j]
        values, rows, counts = np.unique(ranks, return_index=True, return_counts=True)
        usable = ~np.isnan(values) & (values != self.ranks[-1, j])
        if not self.is_ordered[j]:
            return list(rows[usable][np.argsort(-counts[usable], kind="stable")][:most])
        rows = rows[usable & (values > 0.005) & (values < 0.995)]
        return list(rows if most is None or len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most, dtype=int)])

    def scores(self, tried: Sequence[Mapping[int, int]]) -> Floats:
        sources = np.full((len(tried), self.ranks.shape[1]), -1, dtype=np.int32)
        for line, edits in zip(sources, tried, strict=True):
            for j, donor in edits.items():
                line[j] = donor
        blocks = np.array_split(sources, 1 + sources.size // 1_000_000)
        inputs = self.explainer.column_of
        return np.concatenate([self.explainer.score(np.take_along_axis(self.X, at[:, inputs], 0)) for at in blocks])

    def crosses(self, scores: Floats) -> Bools:
        return (scores > self.threshold) != self.is_flagged

    def size(self, edits: Edits) -> float:
        return float(sum(self.sizes[donor, j] for j, donor in edits.items()))

    def first_of_each(self, ordered: Sequence[Edits], most: int, is_final: bool = True) -> list[Edits]:
        """The first for each set of columns. Only a final one need be realistic: a further change may mend another."""
        kept: dict[frozenset[int], Edits] = {}
        for edits in ordered:
            if len(kept) == most:
                break
            if frozenset(edits) not in kept and (not is_final or self._is_realistic(edits)):
                kept[frozenset(edits)] = edits
        return list(kept.values())

    def tightened(self, edits: Edits) -> Edits:
        """With each number or date brought as near to the row's own as still crosses."""
        for j in [j for j in edits if self.is_ordered[j]]:
            nearer = [donor for donor in self.donors(j, None) if self.sizes[donor, j] < self.sizes[edits[j], j]]
            tried = [{**edits, j: donor} for donor in sorted(nearer, key=self.sizes[:, j].__getitem__)]
            crossing = [tried[i] for i in np.flatnonzero(self.crosses(self.scores(tried)))] if tried else []
            edits = next(filter(self._is_realistic, crossing), edits)
        return edits

    def described(self, edits: Edits) -> Counterfactual:
        changes = []
        for j, donor in sorted(edits.items()):
            column, cells = self.explainer.table.column(self.explainer.columns[j]), self.cells.iloc[:, j]
            old, new = cells.iloc[-1], cells.iloc[donor]
            changes.append(Change(column.name, cell_text(column, old), cell_text(column, new), new))
        return Counterfactual(tuple(changes), float(self.scores([edits])[0]), not self.is_flagged)

    def _is_realistic(self, edits: Edits) -> bool:
        bands = self.bands[-1].copy()
        bands[list(edits)] = self.bands[list(edits.values()), list(edits)]
        key = (bands.tobytes(), frozenset(edits))
        if key not in self._judged:
            alike = self.bands[:-1] == bands
            shares, beside = alike.mean(axis=0), [alike[alike[:, j]] for j in edits]
            avoided = [~rows.any(axis=0) & (len(rows) * shares >= _EXPECTED_TOGETHER) for rows in beside]
            self._judged[key] = not np.any(avoided)
        return self._judged[key]
