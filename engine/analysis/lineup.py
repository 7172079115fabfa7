"""The variants of an analysis, their finished runs, and the fits under way."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from ..data.dataset import Dataset
from ..errors import InputError
from ..models.registry import MODEL_KEYS
from ..progress import Monitor
from ..training.background import Activity
from ..training.result import Result
from ..training.run import Run, fit_variant
from ..training.variant import Variant
from ..training.workers import Workers
from ..wording import shorten

MOST_VARIANTS = 24
LONGEST_NAME = 60
# Runs that no variant uses any more are kept within these bounds, so that undoing a change refits nothing.
SPARE_RUNS = 12
SPARE_ROWS = 300_000


class Lineup:
    """A run is filed under a key made from the dataset and the settings, so a stale one is never found.

    Whoever holds `lock` sees a dataset, variants and runs that belong together.
    """

    def __init__(self, workers: Workers, changed: Callable[[], None]) -> None:
        self.workers = workers
        self.dataset: Dataset | None = None
        self.variants: tuple[Variant, ...] = ()
        self.runs: dict[str, Run] = {}
        self._activities: dict[str, Activity] = {}
        self._changed = changed
        self.lock = threading.RLock()

    def arrange(self, dataset: Dataset | None, variants: Iterable[Variant]) -> None:
        """Take on a dataset and variants, and stop whatever they no longer need."""
        with self.lock:
            self.dataset, self.variants = dataset, tuple(variants)
            wanted = set(self._keyed())
            for key in self._activities.keys() - wanted:
                self._activities.pop(key).cancel()
            if dataset is not None:
                spare = [key for key in self.runs if key not in wanted][::-1]
                dropped = spare[min(SPARE_RUNS, SPARE_ROWS // len(dataset.y)) :]
                self.runs = {key: run for key, run in self.runs.items() if key not in dropped}
        self._changed()

    def add(self, variant: Variant) -> Variant:
        """Add under a free name and colour, and return the variant as added."""
        with self.lock:
            if len(self.variants) >= MOST_VARIANTS:
                raise InputError(f"An analysis holds at most {MOST_VARIANTS} models. Remove one first.")
            added = distinct(self._checked(variant), self.variants)
            self.arrange(self.dataset, (*self.variants, added))
            return added

    def edit(self, name: str, variant: Variant) -> Variant:
        """Put a variant in the place of the one with this name, and return it as it was put."""
        with self.lock:
            variant = self._checked(variant)
            if variant.name != name and variant.name in (other.name for other in self.variants):
                raise InputError(f"Another model is already called {variant.name!r}. Choose another name.")
            self.arrange(self.dataset, (variant if old.name == name else old for old in self.variants))
            return variant

    def remove(self, name: str) -> None:
        with self.lock:
            self.arrange(self.dataset, (variant for variant in self.variants if variant.name != name))

    def fit(self, only: Iterable[Variant] | None = None, *, retry: bool = True) -> None:
        """Start what has no run yet. Without `retry`, a fit that failed or was cancelled is left so."""
        with self.lock:
            if self.dataset is None:
                return
            for variant in self.variants if only is None else only:
                key = variant.key(self.dataset)
                earlier = self._activities.get(key)
                if key not in self.runs and (earlier is None or (retry and not earlier.is_running)):
                    self._activities[key] = Activity(partial(self._fit, self.dataset, variant))
        self._changed()

    def cancel(self, only: Iterable[Variant] | None = None) -> None:
        for activity in filter(None, map(self.activity, self.variants if only is None else only)):
            activity.cancel()
        self._changed()

    def wait(self, seconds: float | None = None) -> None:
        for activity in list(self._activities.values()):
            activity.wait(seconds)

    def activity(self, variant: Variant) -> Activity | None:
        """The latest attempt to fit a variant that has no result."""
        key = None if self.dataset is None else variant.key(self.dataset)
        return None if key is None or key in self.runs else self._activities.get(key)

    def running(self) -> list[tuple[Variant, Activity]]:
        attempts = ((variant, self.activity(variant)) for variant in self.variants)
        return [(variant, activity) for variant, activity in attempts if activity and activity.is_running]

    def problems(self) -> dict[str, str]:
        """Why each variant whose fit failed has no result, by name."""
        attempts = ((variant.name, self.activity(variant)) for variant in self.variants)
        return {name: activity.problem for name, activity in attempts if activity and activity.problem}

    def results(self) -> list[Result]:
        with self.lock:
            if self.dataset is None:
                return []
            keyed = ((variant.key(self.dataset), variant) for variant in self.variants)
            return [Result(key, variant, self.runs[key], self.dataset) for key, variant in keyed if key in self.runs]

    def file(self, key: str, run: Run) -> None:
        with self.lock:
            self.runs = {**self.runs, key: run}
        self._changed()

    def _fit(self, dataset: Dataset, variant: Variant, monitor: Monitor) -> None:
        run = fit_variant(dataset, variant, self.workers, monitor)
        monitor.report(1)
        self.file(variant.key(dataset), run)

    def _keyed(self) -> list[str]:
        return [] if self.dataset is None else [variant.key(self.dataset) for variant in self.variants]

    def _checked(self, variant: Variant) -> Variant:
        name = " ".join(variant.name.split())
        if not 0 < len(name) <= LONGEST_NAME:
            raise InputError(f"A model's name needs 1 to {LONGEST_NAME} characters.")
        if self.dataset is not None:
            variant.check(self.dataset.task)
        return replace(variant, name=name)


def distinct(variant: Variant, others: Sequence[Variant]) -> Variant:
    """With a name and a colour of its own. The first variant of a model always gets that model's colour."""
    names, colours = {other.name for other in others}, {other.colour for other in others}
    numbered = (f"{shorten(variant.name, LONGEST_NAME - 3)} {number}" for number in count(2))
    name = variant.name if variant.name not in names else next(name for name in numbered if name not in names)
    own = [MODEL_KEYS.index(variant.model)] if variant.model in MODEL_KEYS else []
    order = [*own, *range(len(MODEL_KEYS), 12), *range(MOST_VARIANTS + 1)]
    return replace(variant, name=name, colour=next(colour for colour in order if colour not in colours))
