"""Does resampling help? Fits models by samplers, and sets each against moving the plain model's threshold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..data.dataset import Dataset
from ..errors import InputError
from ..evaluation.comparison import Performance, measure_performance
from ..evaluation.counts import Counts, count
from ..evaluation.scored import Scored
from ..progress import Monitor
from ..storable import storable
from ..wording import percent
from .jobs import QUICK_FOLDS, Job, held_rows, validation_folds
from .sampling import Sampling
from .variant import Variant
from .workers import Workers


@storable("study-cell")
@dataclass(frozen=True)
class StudyCell:
    """One model under one sampler. `gain` is in average precision over the plain model, from `low` to `high`.

    `recall` is what it finds at 0.5, and `moved_recall` what the plain model finds with as many alerts.
    """

    model: str
    sampling: Sampling
    average_precision: float
    gain: float
    low: float
    high: float
    recall: float
    moved_recall: float


@storable("study")
@dataclass(frozen=True)
class Study:
    """Measured on training rows, by cross-validation, because the answer guides a choice.

    `recipes` are the settings that each model had, by name.
    """

    fingerprint: str
    cells: tuple[StudyCell, ...]
    problems: tuple[str, ...]
    recipes: Mapping[str, Variant] = field(default_factory=dict)

    @property
    def best(self) -> StudyCell | None:
        """The best-scoring pair among those that clearly beat their plain model."""
        return max((cell for cell in self.cells if cell.low > 0), key=lambda cell: cell.average_precision, default=None)

    def sentence(self) -> str:
        plain = max((cell for cell in self.cells if not cell.sampling.is_active), key=lambda c: c.average_precision)
        tried = [cell for cell in self.cells if cell.sampling.is_active]
        if not tried:
            return "No sampler could be fitted, so there is nothing to compare."
        if (best := self.best) is not None:
            rise = f"from {best.average_precision - best.gain:.3f} to {best.average_precision:.3f}"
            answer = f"Yes, for {best.model}: {best.sampling.title} lifts its average precision {rise}."
            if plain.average_precision >= best.average_precision:
                how = "better" if plain.average_precision > best.average_precision + 0.005 else "as well"
                answer += f" Plain {plain.model} still does {how}, at {plain.average_precision:.3f}."
            return answer
        answer = "No: no sampler clearly beats moving the threshold."
        # The best model under its best sampler, among those that even out the classes and so seem to find more.
        example = max(
            tried, key=lambda cell: (cell.model == plain.model, cell.sampling.has_ratio, cell.average_precision)
        )
        if example.recall > 0:
            answer += (
                f" With {example.sampling.title}, {example.model} finds {percent(example.recall)} of the positives at "
                f"0.5; without it, a threshold that flags as many rows finds {percent(example.moved_recall)}."
            )
        return answer


def study_sampling(
    dataset: Dataset, variants: Mapping[str, Variant], samplings: Sequence[Sampling], workers: Workers, monitor: Monitor
) -> Study:
    folds = validation_folds(dataset, dataset.train, QUICK_FOLDS)
    rows = held_rows(folds)
    groups = None if dataset.groups is None else dataset.groups[rows]
    comparisons = max(len(variants) * len(samplings), 1)
    steps = np.linspace(0, 1, len(variants) * (len(samplings) + 1) + 1)
    monitors = map(monitor.part, steps[:-1], steps[1:])

    def assess(variant: Variant, sampling: Sampling) -> tuple[Performance, Counts]:
        jobs = [Job(replace(variant, sampling=sampling, search=None), *fold) for fold in folds]
        scores = np.concatenate([outcome.scores for outcome in workers.run(dataset, jobs, next(monitors))])
        scored = Scored(dataset.y[rows], scores, groups, weights=dataset.weights_of(rows))
        return measure_performance(scored, "classification"), count(scored.actual, scores, scored.weights)

    cells, problems = [], []
    recipes = {name: variant.recipe(dataset.task) for name, variant in variants.items()}
    for name, variant in variants.items():
        plain, plain_counts = unsampled = assess(variant, Sampling())
        for sampling in (Sampling(), *samplings):
            try:
                performance, counts = assess(variant, sampling) if sampling.is_active else unsampled
            except InputError as error:
                problems.append(f"{name} with {sampling.title}: {error}")
                continue
            gain = performance.lead_over(plain, "average_precision", comparisons)
            at_half, curve = counts.at(0.5), plain_counts.curve
            moved = float(np.interp(at_half.flagged, curve.flagged[::-1], curve.recall[::-1]))
            cells.append(
                StudyCell(name, sampling, performance.values["average_precision"], *gain, at_half.recall, moved)
            )
    return Study(dataset.fingerprint, tuple(cells), tuple(problems), recipes)
