"""False alarms and planted pockets: `python -m benchmarks.weak_spots` writes docs/benchmarks/weak-spots.md."""

import time
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from engine.inspection.weak_spots import find_weak_spots

PAGE = Path(__file__).resolve().parents[1] / "docs/benchmarks/weak-spots.md"
TABLES = 200
CASES: dict[str, tuple[int, dict[str, Any]]] = {
    "2,000 rows": (2000, {}),
    "4,000 rows": (4000, {}),
    "12,000 rows": (12_000, {}),
    "12,000 rows with uneven weights": (12_000, {"weighted": True}),
    "12,000 rows in groups of three copies": (12_000, {"group_size": 3}),
}
OPENING = f"""# Weak spots

`python -m benchmarks.weak_spots` writes this page. Each figure is from {TABLES} generated tables of ten columns,
with 12% positives, and a quarter of the rows to confirm on.
The model misses 22% of positives and flags 5% of negatives.
In the planted pocket (two limits, 13% of rows) it misses 71%. That counts as found when a named pocket of misses
shares at least half of the positives that are in either.
With even errors, the target is a pocket in at most 5% of tables.

| Table | Even errors: any pocket named | Planted pocket found | CPU seconds a table |
|---|---|---|---|
"""
erring = import_module("tests.inspection.oracles").erring


def _trial(rows: int, seed: int, **options: Any) -> tuple[bool, bool]:
    """Whether any pocket is named, and whether the planted one is."""
    X, scored, inside = erring(rows // 4, 2 * seed, **options)
    spots = find_weak_spots(erring(rows * 3 // 4, 2 * seed + 1, **options)[:2], (X, scored), 0.5).spots
    planted = np.flatnonzero(inside & (scored.actual == 1))
    overlaps = [len(np.intersect1d(spot.rows, planted)) / len(np.union1d(spot.rows, planted)) for spot in spots]
    return bool(spots), max(overlaps, default=0) >= 0.5


def main() -> None:
    lines = []
    for name, (rows, options) in CASES.items():
        started = time.process_time()
        named = np.mean([_trial(rows, seed, **options)[0] for seed in range(TABLES)])
        found = np.mean([_trial(rows, seed, pocket=0.71, **options)[1] for seed in range(TABLES)])
        lines.append(f"| {name} | {named:.1%} | {found:.1%} | {(time.process_time() - started) / (2 * TABLES):.2f} |\n")
        print(lines[-1], end="", flush=True)
    PAGE.parent.mkdir(exist_ok=True)
    PAGE.write_text(OPENING + "".join(lines))


if __name__ == "__main__":
    main()
