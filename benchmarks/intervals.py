"""How often each 95% interval holds the truth: `python -m benchmarks.intervals` writes docs/benchmarks/intervals.md.

Samples are drawn from populations so large that a figure on all of one is its true value.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

from engine.evaluation.business import Costs, Terms, cost_figure
from engine.evaluation.calibration import check_calibration
from engine.evaluation.comparison import Performance, measure_performance
from engine.evaluation.counts import RATES
from engine.evaluation.expectation import expected, threshold_range
from engine.evaluation.figures import Estimate
from engine.evaluation.intervals import SUMMARIES, measure_intervals
from engine.evaluation.objective import objective_of
from engine.evaluation.rules import apply_rule, parse_rule
from engine.evaluation.scored import Scored
from engine.types import Floats, Task

PAGE = Path(__file__).parents[1] / "docs" / "benchmarks" / "intervals.md"
POPULATION = 1_000_000
TARGET = 0.92
ENOUGH_FOR_ONE_WORLD = 300
BASE_RATE = 0.05
OBJECTIVES = ("recall:0.8", "alerts:10%", "fpr:0.05", "precision:0.3", "f1")
PRICES = {
    "cost, a miss 20 times an alarm": (Terms(Costs(fn=20), volume=1000), False),
    "cost, skewed amounts": (Terms(Costs(fn=0), volume=1000), True),
    "cost, skewed amounts, another base rate": (Terms(Costs(fn=0, fp_share=0.02), 0.02, 1000), True),
}


@dataclass(frozen=True)
class World:
    """Positives score `gap` standard deviations above negatives, but for a share that is `hidden` among them."""

    name: str
    gap: float = 1.5
    hidden: float = 0.0
    likeness: float = 0.7
    is_weighted: bool = False
    group_size: int = 1


WORLDS = (
    World("weak", gap=0.7),
    World("usual"),
    World("strong", gap=2.5, likeness=0.95),
    World("hidden", gap=2.5, hidden=0.15),
    World("weighted", is_weighted=True),
    World("grouped", group_size=6),
)


@dataclass(frozen=True)
class Sample:
    first: Scored
    second: Scored
    amounts: Floats


def draw(world: World, cases: float, rng: np.random.Generator) -> Sample:
    """About so many positive rows, or groups. A group shares its class and half the variance of its scores."""
    units = int(cases / BASE_RATE)
    unit_of = np.repeat(np.arange(units), world.group_size)
    actual = (rng.random(units) < BASE_RATE)[unit_of]
    shows = actual & (rng.random(units) >= world.hidden)[unit_of]
    own, other = (rng.normal(size=(2, units))[:, unit_of] + rng.normal(size=(2, len(unit_of)))) / np.sqrt(2)
    noises = own, world.likeness * own + np.sqrt(1 - world.likeness**2) * other
    weights = rng.lognormal(0, 0.7, len(actual)) if world.is_weighted else None
    first, second = (
        Scored(
            1.0 * actual,
            expit(logit(BASE_RATE) + gap * (noise + gap * shows) - gap**2 / 2),
            unit_of if world.group_size > 1 else None,
            weights=weights,
        )
        for noise, gap in zip(noises, (world.gap, 0.85 * world.gap), strict=True)
    )
    return Sample(first, second, rng.lognormal(2, 1.5, len(actual)))


def draw_numbers(world: World, rows: float, rng: np.random.Generator) -> Sample:
    """A numeric target. Its errors are normal, or in the world with `hidden` cases now and then four times as large."""
    unit_of = np.repeat(np.arange(int(rows)), world.group_size)
    signal, noise, other = (rng.normal(size=(3, int(rows)))[:, unit_of] + rng.normal(size=(3, len(unit_of)))) / 2**0.5
    actual = world.gap * signal + noise * np.where(rng.random(len(noise)) < world.hidden, 4, 1)
    groups = unit_of if world.group_size > 1 else None
    first = Scored(
        actual, world.gap * signal, groups, False, rng.lognormal(0, 0.7, len(noise)) if world.is_weighted else None
    )
    return Sample(first, replace(first, scores=first.scores + np.sqrt(1 - world.likeness) * other), actual)


def measures(sample: Sample, task: Task) -> dict[str, Estimate]:
    """Every figure that has an interval by formula."""
    pair = [measure_performance(scored, task) for scored in (sample.first, sample.second)]
    found: dict[str, Estimate] = {}
    if task == "classification":
        pair = [
            _priced(each, scored, sample.amounts)
            for each, scored in zip(pair, (sample.first, sample.second), strict=True)
        ]
        seen = sample.first.counts().at(2 * BASE_RATE)
        for name, ends in measure_intervals(sample.first, 2 * BASE_RATE).items():
            found[name] = Estimate(getattr(seen, name) if name in RATES else SUMMARIES[name][0](seen), *ends)
        check = check_calibration(sample.first)
        found |= {"calibration slope": check.slope, "calibration intercept": check.intercept}
        found["observed over expected"] = check.observed_over_expected
    for key in pair[0].figures:
        found |= {key: pair[0].estimate(key), f"paired {key}": pair[0].minus(pair[1], key)}
    return found


def _priced(performance: Performance, scored: Scored, amounts: Floats) -> Performance:
    figures = {
        name: cost_figure(scored, BASE_RATE, terms, amounts if has_amounts else None)
        for name, (terms, has_amounts) in PRICES.items()
    }
    return replace(performance, figures={**performance.figures, **figures})


def objectives(sample: Sample, task: Task) -> dict[str, Estimate]:
    """Those of the rules, whose intervals need the bootstrap. A population needs none."""
    found: dict[str, Estimate] = {}
    for spelling in OBJECTIVES:
        objective = objective_of(parse_rule(spelling), Terms(volume=1000))
        assert objective is not None
        name, models = objective.measure.title, (sample.first, sample.second)
        if len(sample.amounts) > POPULATION / 2:
            first, second = (objective.value(scored, threshold=2 * BASE_RATE) for scored in models)
            found |= {name: Estimate(first, 0, 0), f"paired {name}": Estimate(first - second, 0, 0)}
        else:
            figures = [objective.figure(scored, threshold=2 * BASE_RATE) for scored in models]
            mine, theirs = (Performance({name: figure}, sample.first.units(task)) for figure in figures)
            found |= {name: mine.estimate(name), f"paired {name}": mine.minus(theirs, name)}
    return found


def trials_of(world: World, task: Task, size: int, trials: int) -> Iterator[Sample]:
    """Those with both classes."""
    rng = np.random.default_rng([size, WORLDS.index(world)])
    while trials:
        sample = (draw if task == "classification" else draw_numbers)(world, size, rng)
        if sample.first.units(task):
            trials -= 1
            yield sample


def coverage_table(
    estimates: Callable[[Sample, Task], dict[str, Estimate]], task: Task, sizes: Sequence[int], trials: int
) -> list[str]:
    held: dict[str, dict[int, dict[str, tuple[float, float]]]] = defaultdict(lambda: defaultdict(dict))
    for world in WORLDS:
        rng, units = np.random.default_rng(0), POPULATION / world.group_size
        everyone = draw(world, units * BASE_RATE, rng) if task == "classification" else draw_numbers(world, units, rng)
        truth = estimates(everyone, task)
        for size in sizes:
            found = [estimates(sample, task) for sample in trials_of(world, task, size, trials)]
            for name in found[0]:
                value, low, high = np.array([each[name] for each in found]).T
                given, true = ~np.isnan(low), truth[name].value
                needed = 2 * np.quantile(np.abs(value - true)[given], 0.95)
                coverage = np.mean(((low <= true) & (true <= high))[given])
                held[name][size][world.name] = coverage, np.median((high - low)[given]) / needed
    lines = [f"| Figure | {' | '.join(map(str, sizes))} |", "|---|" + "---|" * len(sizes)]
    return lines + [
        f"| {name} | {' | '.join(_cell(cells[size], trials) for size in sizes)} |" for name, cells in held.items()
    ]


def _cell(by_world: dict[str, tuple[float, float]], trials: int) -> str:
    coverages, widths = np.array(list(by_world.values())).T
    worst = f" ({100 * coverages.min():.0f})"
    if round(coverages.min(), 2) < TARGET:
        worst = f" (**{100 * coverages.min():.0f}** {list(by_world)[coverages.argmin()]})"
    return f"{100 * coverages.mean():.0f}{worst * (trials >= ENOUGH_FOR_ONE_WORLD)} ×{np.median(widths):.1f}"


def expectation_table(trials: int) -> list[str]:
    """The truth is what the threshold chosen on all the rows gives in the population."""
    world = WORLDS[1]
    everyone = draw(world, POPULATION * BASE_RATE, np.random.default_rng(0)).first
    counts, terms = everyone.counts(), Terms()
    lines = [
        "| Rule | Events | Recall's bias, on the same rows | as expected | Precision's bias, as expected "
        "| Recall held | Precision held | Range holds the population's threshold |",
        "|---|" + "---|" * 7,
    ]
    for spelling in ("youden", "f1", "cost:1,20", "recall:0.8", "precision:0.3", "alerts:10%"):
        rule = parse_rule(spelling)
        best = apply_rule(rule, everyone, terms).value
        for events in (60, 100):
            rows: list[list[float]] = []
            for sample in trials_of(world, "classification", events, trials):
                scored = sample.first
                threshold = apply_rule(rule, scored, terms).value
                true, found = counts.at(threshold), expected(rule, scored, np.arange(len(scored.actual)) % 5, terms)
                low, high = threshold_range(rule, scored, terms) if len(rows) < trials / 5 else (np.nan, np.nan)
                rows.append(
                    [
                        scored.counts().at(threshold).recall - true.recall,
                        found.recall.value - true.recall,
                        found.precision.value - true.precision,
                        found.recall.low <= true.recall <= found.recall.high,
                        found.precision.low <= true.precision <= found.precision.high,
                        np.nan if np.isnan(low) else low <= best <= high,
                    ]
                )
            means = np.nanmean(rows, axis=0)
            cells = [*(f"{bias:+.3f}" for bias in means[:3]), *(f"{100 * share:.0f}" for share in means[3:])]
            lines.append(f"| `{spelling}` | {events} | {' | '.join(cells)} |")
    return lines


INTRODUCTION = """# How often the intervals hold the truth

Written by `python -m benchmarks.intervals`. The aim is {target:.0%} or more, without needless width.

Each cell gives the coverage in percent, averaged over six worlds and, in brackets, in the worst of them, which is
named where it misses the aim. After × comes the median width, as a multiple of the width that a margin around the
figure would need if its size were known. A world has {trials:,} trials, so its figure is good to about ±{error:.1f},
and the worst of six is lower by luck alone. Trials that are given no interval, as with fewer than five positives,
do not count.

| World | Scores, with 5% of rows positive | Numeric target |
|---|---|---|
| weak, usual, strong | Normal, with ROC AUC 0.69, 0.86 and 0.96 | Normal errors; R² 0.33, 0.69 and 0.86 |
| hidden | As strong, but 15% of positives look like negatives | 15% of errors are four times as large |
| weighted | As usual, with log-normal weights (sigma 0.7) | The same |
| grouped | As usual, in groups of six that share their class and half their variance; columns count groups | The same |

Amounts are log-normal (sigma 1.5). A paired figure is the difference from a second, slightly worse model.
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=400)
    trials = parser.parse_args().trials
    lines = [
        INTRODUCTION.format(target=TARGET, trials=trials, error=100 * 1.96 * np.sqrt(0.95 * 0.05 / trials)),
        "## Classes, by the expected number of positives\n",
        *coverage_table(measures, "classification", (5, 10, 25, 100), trials),
        "\n## The objectives of rules, by the expected number of positives\n",
        f"These need the bootstrap, so a world has {trials // 10} trials.\n",
        *coverage_table(objectives, "classification", (6, 20, 80), trials // 10),
        "\n## Numbers, by the number of rows\n",
        *coverage_table(measures, "regression", (5, 10, 25, 100, 400), trials),
        "\n## What a rule is expected to give on new rows\n",
        "In the usual world, with five folds. The truth is what the threshold chosen on all rows really gives.\n",
        *expectation_table(trials),
    ]
    PAGE.parent.mkdir(exist_ok=True)
    PAGE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
