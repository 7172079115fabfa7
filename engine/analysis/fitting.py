"""The fits of one analysis that are under way in this process."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from ..data.dataset import Dataset
from ..errors import Cancelled
from ..notes import Note
from ..progress import Monitor
from ..training.background import Activity, explain_failure, is_shutdown
from ..training.fit import Fit
from ..training.run import fit_variant
from ..training.variant import Variant
from ..training.workers import Workers
from . import lineup
from .state import AnalysisState
from .undo import Change

CANCELLED = Note("cancelled", "Cancelled.")
# Stored before a fit begins, so that one which ends the process does not start again by itself.
INTERRUPTED = Note("interrupted", "This fit has not finished: the server stopped under it, or another is still at it.")


@dataclass(frozen=True, eq=False)
class _Attempt:
    variant: Variant
    dataset: Dataset
    activity: Activity


class Fitting:
    """`record` applies a change to the analysis, and `flush` returns once that is saved.

    Its callers hold the analysis's lock, except for `running` and `wait`.
    """

    def __init__(self, workers: Workers, record: Callable[[Change], object], flush: Callable[[], None]) -> None:
        self.workers = workers
        self._record, self._flush = record, flush
        self._attempts: dict[str, _Attempt] = {}

    def start(self, dataset: Dataset, variants: Iterable[Variant]) -> None:
        if variants := [variant for variant in variants if self.activity(variant) is None]:
            self._record(lambda state: lineup.marked(state, variants, INTERRUPTED))
        for variant in variants:
            attempt = _Attempt(variant, dataset, Activity(partial(self._fit, dataset, variant)))
            self._attempts = {**self._attempts, variant.id: attempt}

    def stop(self, variants: Iterable[Variant], why: Note | None) -> list[Variant]:
        """Returns those that were running. With no reason, they start again when their results are next wanted."""
        stopped = [variant for variant in variants if self.activity(variant)]
        for variant in stopped:
            self._attempts[variant.id].activity.cancel()
        if stopped:
            self._record(lambda state: lineup.marked(state, stopped, why))
        return stopped

    def follow(self, state: AnalysisState) -> None:
        """Stop whatever the analysis no longer needs, and let go of it."""
        for attempt in self._attempts.values():
            if not _is_wanted(state, attempt.dataset, attempt.variant):
                attempt.activity.cancel()
        self._attempts = {key: attempt for key, attempt in self._attempts.items() if attempt.activity.is_running}

    def forget(self) -> None:
        self._attempts = {}

    def activity(self, variant: Variant) -> Activity | None:
        attempt = self._attempts.get(variant.id)
        return attempt.activity if attempt and attempt.activity.is_running else None

    def wait(self) -> None:
        for attempt in self._attempts.values():
            attempt.activity.wait()

    def _fit(self, dataset: Dataset, variant: Variant, monitor: Monitor) -> None:
        self._flush()
        try:
            fit = Fit.of(dataset, variant, fit_variant(dataset, variant, self.workers, monitor))
        except Exception as error:
            if isinstance(error, Cancelled) or is_shutdown(error):
                raise
            why = explain_failure(error)
            monitor.report(1)
            self._record(lambda state: lineup.marked(state, [variant] * _is_wanted(state, dataset, variant), why))
        else:
            monitor.report(1)
            self._record(lambda state: lineup.with_fits(state, [fit]))


def _is_wanted(state: AnalysisState, dataset: Dataset, variant: Variant) -> bool:
    now, present = state.basis.dataset, state.variant(variant.id)
    if now is None or present is None or now.fingerprint != dataset.fingerprint or variant.id in state.links:
        return False
    return replace(present, name=variant.name, colour=variant.colour) == variant
