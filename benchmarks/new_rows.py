"""How often a check of new rows raises a false alarm, and how fast it is. Writes docs/benchmarks/new-rows.md."""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine import analyse
from engine.analysis.checking import check_sources
from engine.analysis.saving import from_path
from engine.api.frames import as_source
from engine.data.samples import FOLDER
from engine.exports.checks import check_report, check_results

from .driving import ROOT

PAGE = ROOT / "docs" / "benchmarks" / "new-rows.md"
# Files that share a model share its luck, so many fits tell more than many files.
FILES_FOR_A_FIT = 2
LARGE = 100_000

TEXT = """# Checking new rows

Written by `python -m benchmarks.new_rows --evidently PYTHON`, where `PYTHON` has Evidently and `pandas<3`.

## False alarms

Each case fits {fits} models, each on a table of its own, and checks {files} unchanged files against each. An alarm is a
shifted column, shifted scores, a changed alert rate, or any measure that is called worse. The aim is at most 5%. A
share near 3% of so few files has a standard error of about 1.5 points. For
the last column, one more file for every fourth model has one column moved by half a standard deviation.

| Case | Rows of a file | Files | About a shift | About a measure | Any alarm | The moved column is named |
|---|---|---|---|---|---|---|
{alarms}

## Speed

{large:,} labelled rows of 20 columns against as many earlier ones, from CSV files, in CPU seconds of all threads on
{cores} cores: the least of {repeats} turns, taken in alternation. Evidently {version} runs its drift and classification
presets on scores that it is given. Skewlens also scores the rows, and works out intervals and each shift's effect.
The aim is five times as fast.

| Work | Evidently | Skewlens, linear model | Times as fast | Skewlens, forest | Times as fast |
|---|---|---|---|---|---|
{speed}
"""

Draw = Callable[[int, np.random.Generator], pd.DataFrame]


def table(rows: int, rng: np.random.Generator, width: int = 8, per_group: int = 1) -> pd.DataFrame:
    """Numbers, some skewed or with gaps, and categories with rare labels. About one row in ten is positive."""
    group, labelled = np.arange(rows) // per_group, width // 4
    X = rng.normal(size=(rows, width - labelled))
    X = X if per_group == 1 else (X + rng.normal(size=X.shape)[group]) / np.sqrt(2)
    frame = pd.DataFrame(X.round(3)).add_prefix("x")
    frame["x2"], frame["x3"] = np.exp(frame["x2"]).round(2), frame["x3"].mask(rng.random(rows) < 0.05)
    for at in range(labelled):
        frame[f"c{at}"] = np.char.add("k", rng.zipf(1.8, rows).clip(max=40).astype(str))
    frame["y"] = (X[:, 0] + 0.7 * X[:, 1] + rng.logistic(size=rows) > 2.7).astype(int)
    return frame if per_group == 1 else frame.assign(site=group + rng.integers(10**9))


def survey(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    frame = table(rows, rng)
    return frame.assign(w=np.exp(0.8 * frame["x1"] - frame["y"]).round(3))


def prices(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    frame = table(rows, rng)
    return frame.assign(y=np.exp(0.5 * frame["x0"] + rng.normal(0, 0.5, rows)).round(3))


class Case(NamedTuple):
    """A `draw` makes fresh rows. The name of a sample deals its rows, or its `days`, out at random."""

    title: str
    draw: Draw | str
    old: int
    new: int
    options: dict[str, Any] = {}  # noqa: RUF012
    moved: str = "x0"
    days: str | None = None


CASES = [
    Case("A handful of rows", table, 2000, 20),
    Case("A small file", table, 2000, 300),
    Case("A large file, with a goal for recall", table, 2000, 6000, {"rule": "recall:0.8"}),
    Case("40 columns", lambda rows, rng: table(rows, rng, 40), 2000, 1000),
    Case("Unequal weights", survey, 2000, 1000, {"weight": "w"}),
    Case(
        "Groups of 20", lambda rows, rng: table(rows, rng, 8, 20), 2000, 600, {"split": "group", "split_column": "site"}
    ),
    Case("A cross-validated study, forest", table, 700, 1000, {"models": "forest", "set": "forest.n_estimators=50"}),
    Case("A skewed number", prices, 2000, 1000),
    Case("Bank sample", "bank_marketing", 2500, 500, {"target": "deposit"}, "age"),
    Case("Flights sample, 30 days", "flight_cancellations", 180, 30, {"target": "cancelled"}, "distance_miles", "date"),
]


def tables_of(case: Case, rng: np.random.Generator) -> list[pd.DataFrame]:
    """The training table, and then the files."""
    if not isinstance(case.draw, str):
        return [case.draw(rows, rng) for rows in (case.old, *[case.new] * FILES_FOR_A_FIT)]
    frame = pd.read_csv(FOLDER / f"{case.draw}.csv")
    unit = frame.index if case.days is None else frame[case.days]
    old, rest = np.split(rng.permutation(unit.unique()), [case.old])
    draws = [old, *(rng.choice(rest, case.new, replace=False) for _ in range(FILES_FOR_A_FIT))]
    return [frame[unit.isin(drawn)] for drawn in draws]


def false_alarms(case: Case, fits: int) -> str:
    alarms, named = [], []
    for seed in range(fits):
        old, *files = tables_of(case, np.random.default_rng([seed, CASES.index(case)]))
        state = analyse(old, **{"target": "y", "models": "logistic", **case.options})._state
        checks = [check_sources(state, [as_source(file)], None)[1] for file in files]
        alarms += [(check.has_drifted, bool(check.holding.worse), check.is_alarming) for check in checks]
        if seed % 4 == 0:
            moved = files[0].assign(**{case.moved: files[0][case.moved] + old[case.moved].std() / 2})
            shifted = check_sources(state, [as_source(moved)], None)[1].shifted
            named.append(case.moved in [column.name for column in shifted])
    shares = " | ".join(f"{share:.1%}" for share in np.mean(alarms, axis=0))
    print(line := f"| {case.title} | {len(files[0]):,} | {len(alarms)} | {shares} | {np.mean(named):.0%} |", flush=True)
    return line


def command_seconds(*command: str | Path) -> tuple[float, str]:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, ended.stdout


def own_seconds(saved: Path, file: Path) -> list[float]:
    started = time.process_time()
    state, check = check_sources(from_path(saved, with_file=False), [as_source(file)], None)
    check_results(state, check)
    figures = time.process_time() - started
    (file.parent / "own.html").write_text(check_report(state, check), encoding="utf-8")
    report = time.process_time() - started
    whole = command_seconds(sys.executable, "-m", "engine", "check", saved, file, "--out", file.parent / "out")[0]
    return [figures, report, whole]


def speed(python: str, repeats: int, folder: Path) -> dict[str, str]:
    rng = np.random.default_rng(0)
    old, new = table(LARGE, rng, 20), table(LARGE, rng, 20)
    new[["x0", "x4", "x5"]] = (new[["x0", "x4", "x5"]] + 0.3).round(3)
    new.to_csv(folder / "new.csv", index=False)
    views = {model: analyse(old, "y", model) for model in ("logistic", "forest")}
    saved = [view.save(folder / f"{model}.skewlens") for model, view in views.items()]
    scored, predictor = [folder / "old-scored.csv", folder / "new-scored.csv"], views["logistic"].predictor()
    for frame, path in zip((old, new), scored, strict=True):
        frame.assign(score=predictor.predict_proba(frame)[:, 1]).to_csv(path, index=False)
    threshold, turns = str(views["logistic"].results()["models"]["logistic"]["threshold"]), []
    for _ in range(repeats):
        script = ROOT / "benchmarks" / "peers" / "run_evidently.py"
        whole, printed = command_seconds(python, script, *scored, threshold, folder / "peer.html")
        peer = json.loads(printed.splitlines()[-1])
        turns.append(
            [[peer["figures"], peer["report"], whole], *(own_seconds(path, folder / "new.csv") for path in saved)]
        )
    steps = ("Reading and the figures", "The same, and the HTML report", "The whole command, imports included")
    lines = [
        f"| {step} | {theirs:.2f} | " + " | ".join(f"{own:.2f} | {theirs / own:.1f}" for own in ours) + " |"
        for step, (theirs, *ours) in zip(steps, np.min(turns, axis=0).T, strict=True)
    ]
    print(*lines, sep="\n", flush=True)
    return {"speed": "\n".join(lines), "version": peer["version"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evidently", required=True, metavar="PYTHON", help="An interpreter that can import it.")
    parser.add_argument("--fits", type=int, default=80)
    parser.add_argument("--repeats", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        timed = speed(options.evidently, options.repeats, Path(folder))
    alarms = "\n".join(false_alarms(case, options.fits) for case in CASES)
    sizes = {"fits": options.fits, "files": FILES_FOR_A_FIT, "large": LARGE, "repeats": options.repeats}
    PAGE.write_text(TEXT.format(alarms=alarms, cores=os.cpu_count(), **sizes, **timed), encoding="utf-8")


if __name__ == "__main__":
    main()
