"""Covering: find a box, set its rows aside, and look for the next."""

from dataclasses import dataclass, replace

import numpy as np

from ...progress import Monitor
from ...types import Bools, Floats, Ints
from ..evidence import evidence_weights
from ..rows import Sample, TrainingRows
from ..rules import Condition
from .bins import Bins
from .peeling import COUNT, ROWS, TOTAL, WEIGHT, PeelingGoal
from .pool import Peeling, Pool
from .refining import paste, simplify, without_slivers
from .trajectory import Trajectory, choose_step, mean_and_error, nearest_steps, step_of_size

# The automatic least support. A box for classes is sized by the rows it seeks, so that it suits any base rate.
_LEAST_ROWS, _LEAST_SOUGHT, _LEAST_SOUGHT_SHARE, _LEAST_SHARE = 10, 5, 0.15, 0.05
# A box is kept if its held-out mean is this many standard errors above that of the rows it came from.
_LEAST_LIFT = 1.0
# Folds stop being added once this many rows, and this many rare ones, are held out.
_ENOUGH_ROWS, _ENOUGH_RARE = 100_000, 3_000


@dataclass(frozen=True)
class PRIMSettings:
    alpha: float
    paste_alpha: float
    min_support: float | None
    criterion: int
    lowest: bool
    one_error: bool
    least_evidence: float
    cv: int | None
    max_bins: int


class Covering:
    """Boxes are peeled on the resampled rows, but judged, widened and described on real ones.

    Inside, the target is turned and scaled so that higher is always better.
    """

    def __init__(self, rows: TrainingRows, settings: PRIMSettings) -> None:
        self.rows, self.settings, self.binary = rows, settings, rows.is_classification
        self.origin = float(settings.lowest) if self.binary else float(np.average(rows.y, weights=rows.weight))
        self.unit = (-1 if settings.lowest else 1) * (1.0 if self.binary else float(rows.y.std()) or 1.0)
        self.bins = Bins.learn(rows, settings.max_bins)
        everything = replace(rows, sampler=None).resampled()
        weight = evidence_weights(everything, self.binary)
        self.real = Pool.of(self.bins, self.bins.codes(rows.X), self._target(rows.y), weight)
        self.at_first = self.real.sums()
        self.sample = rows.resampled()
        self.fitted = self._pool(self.sample, everything.index)
        self.folds: list[tuple[Pool, Pool]] = []
        held_rows = held_rare = 0.0
        for fold in rows.splitter.folds(settings.cv) if settings.cv else []:
            rows.monitor.report(0)
            self.folds.append((self._pool(rows.divide(fold)[0], fold.fit), self.real.only(fold.held)))
            positives = rows.y[fold.held].sum()
            held_rows += len(fold.held)
            held_rare += min(positives, len(fold.held) - positives) if self.binary else np.inf
            if held_rows >= _ENOUGH_ROWS and held_rare >= _ENOUGH_RARE:
                break

    def _target(self, y: Floats) -> Floats:
        return (y - self.origin) / self.unit

    def _pool(self, sample: Sample, real: Ints) -> Pool:
        """The rows of a sample that was drawn from the rows `real`. Each class still counts as its real rows."""
        if self.rows.sampler is None or not self.binary:
            return self.real.only(real)
        labels = sample.y.astype(int)
        worth = np.bincount(self.rows.y[real].astype(int), minlength=2) / np.bincount(labels, minlength=2).clip(1)
        codes = sample.gather(self.real.codes, self.bins.codes)
        return Pool.of(self.bins, codes, self._target(sample.y), evidence_weights(sample, True), worth[labels])

    def next_box(self, size: int, tie: int, monitor: Monitor) -> tuple[Trajectory, tuple[Condition, ...] | None]:
        """Peel the rows that are left, and take a box out of them unless none is worth it.

        A `size` other than 0 takes the step nearest to that many rows per million, just as it is.
        """
        peeling = self._peel(self.fitted)
        monitor.report(0)
        sums = self.real.along(peeling)
        held = self._held_out(sums[:, COUNT] / sums[0, COUNT], monitor)
        judged = sums if held is None else held
        mean, error = mean_and_error(judged[:, WEIGHT], judged[:, TOTAL], judged[:, -1])
        if size and peeling.steps:
            step = step_of_size(sums[:, COUNT], len(self.rows.y), size, tie)
        else:
            step = choose_step(mean, error, self.settings.one_error)
            chance = error[0] * np.sqrt(max(judged[0, WEIGHT] / max(judged[step, WEIGHT], 1e-12) - 1, 0))
            if mean[step] - mean[0] <= _LEAST_LIFT * chance:
                step = 0
        if not 0 < sums[step, COUNT] < sums[0, COUNT]:
            step = 0
        trajectory = self._trajectory(peeling, sums, None if held is None else (mean, error), step)
        if step == 0:
            return trajectory, None
        allowed = peeling.box(step) if size else self._mend(peeling.box(step), monitor.part(1, 1))
        monitor.report(1)
        self._set_aside(allowed)
        columns = sorted(self.bins.limited(allowed), key=lambda v: peeling.peeled_at[self.bins.slots(v)].min())
        return trajectory, tuple(self.bins.condition(int(v), allowed[self.bins.slots(v)]) for v in columns)

    def _peel(self, pool: Pool) -> Peeling:
        settings, sums = self.settings, pool.sums()
        # A fold's limits shrink with it, so that its trajectory runs as far as the full one.
        part = sums[ROWS] / len(self.real.members)
        least_total = -np.inf
        if settings.min_support is not None:
            least_rows = settings.min_support * len(self.rows.y)
        elif self.binary:
            least_rows = min(_LEAST_ROWS, len(self.rows.y) / 5)
            sought = np.count_nonzero(self.real.amounts[self.real.members, TOTAL])
            least_total = sums[TOTAL] * min(max(_LEAST_SOUGHT_SHARE, _LEAST_SOUGHT / max(int(sought), 1)), 0.75)
        else:
            least_rows = max(_LEAST_SHARE * len(self.rows.y), min(_LEAST_ROWS, len(self.rows.y) / 5))
        least_rows = max(least_rows * part, 1.0) - 1e-6
        return pool.peel(PeelingGoal(float(settings.alpha), least_rows, least_total, settings.criterion, self.binary))

    def _held_out(self, supports: Floats, monitor: Monitor) -> Floats | None:
        """For each step, the sums of the held-out rows inside the folds' own boxes of that size."""
        usable = [(fit, held) for fit, held in self.folds if len(fit.members) and len(held.members)]
        sums = np.zeros((len(supports), 5))
        for index, (fit, held) in enumerate(usable, start=1):
            monitor.report(index / (len(usable) + 1))
            peeling = self._peel(fit)
            sizes = fit.along(peeling)[:, ROWS]
            sums += held.along(peeling)[nearest_steps(sizes / sizes[0], supports)]
        return sums if usable else None

    def _mend(self, allowed: Bools, monitor: Monitor) -> Bools:
        if self.settings.least_evidence:
            allowed = simplify(self.real, allowed, self.settings.least_evidence, self.binary, monitor)
        if self.settings.paste_alpha:
            allowed = paste(self.real, allowed, self.settings.paste_alpha, monitor)
        return without_slivers(self.real, allowed) if self.settings.least_evidence else allowed

    def _set_aside(self, allowed: Bools) -> None:
        self.real, self.fitted = self.real.outside(allowed), self.fitted.outside(allowed)
        self.folds = [(fit.outside(allowed), held.outside(allowed)) for fit, held in self.folds]

    @property
    def exhausted(self) -> bool:
        return min(len(self.real.members), len(self.fitted.members)) < 2

    def _trajectory(self, peeling: Peeling, sums: Floats, held: tuple[Floats, Floats] | None, step: int) -> Trajectory:
        bins, peels = self.bins, []
        column_of = np.zeros(peeling.steps + 1, dtype=int)
        taken = np.flatnonzero(~peeling.box(peeling.steps))
        column_of[peeling.peeled_at[taken]] = np.searchsorted(bins.start, taken, side="right") - 1
        for done, column in enumerate(column_of[1:].tolist(), start=1):
            peels.append(bins.condition(column, peeling.peeled_at[bins.slots(column)] > done))
        # Synthetic rows can hold up a box after its last real row has gone.
        mean = np.divide(sums[:, TOTAL], sums[:, WEIGHT], out=np.full(len(sums), np.nan), where=sums[:, COUNT] > 0)
        return Trajectory(
            peels=tuple(peels),
            rows=sums[:, COUNT].astype(np.int64),
            support=sums[:, COUNT] / len(self.rows.y),
            mean=self.origin + self.unit * mean,
            coverage=sums[:, TOTAL] / self.at_first[TOTAL] if self.binary else None,
            held_out=None if held is None else self.origin + self.unit * held[0],
            error=None if held is None else abs(self.unit) * held[1],
            chosen=step,
        )
