"""Reading a million rows beside pandas, as a Markdown table: `python -m benchmarks.reading`.

A file is read once, so each read is timed in a new process, after the imports.
"""

import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from engine.data.reading import read_table
from engine.data.source import Source
from engine.data.table import Table

ROWS, REPEATS = 1_000_000, 7


def _tables() -> dict[str, pd.DataFrame]:
    # Imported here to keep scikit-learn out of the timed processes.
    from .tables import rare_events

    rng = np.random.default_rng(0)
    narrow = rare_events(ROWS, 0, numbers=2, categories=1)
    payments = {
        "id": [f"TX{number:09}" for number in rng.permutation(ROWS)],
        "paid": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(30_000_000, size=ROWS), "s"),
        "customer": [f"C{number}" for number in rng.integers(50_000, size=ROWS)],
    }
    return {
        "14 numbers, 6 categories, gaps": rare_events(ROWS, 0, numbers=14, categories=6, gaps=0.05),
        "20 numbers": rare_events(ROWS, 0),
        "10 numbers of 17 digits": pd.DataFrame(rng.normal(size=(ROWS, 10))).add_prefix("x"),
        "15 whole numbers": pd.DataFrame(rng.integers(100, size=(ROWS, 15))).add_prefix("x"),
        "2 numbers, 1 category": narrow,
        "The same, with accents": narrow.assign(c0=narrow["c0"].cat.rename_categories(["Nord", "Süd", "Côte"])),
        "10 categories": rare_events(ROWS, 0, numbers=0, categories=10),
        "Identifiers, times, 50,000 customers": narrow.assign(**payments),
    }


def _ours(path: Path) -> Table:
    return read_table(Source.mapped(path))


def _typed_pandas(path: Path) -> Callable[[Path], object]:
    """pandas, told which columns are categories and dates, so that it returns what Skewlens does."""
    kinds = {column.name: column.kind for column in _ours(path).columns}
    categories = {name: "category" for name, kind in kinds.items() if kind == "category"}
    return partial(pd.read_csv, dtype=categories, parse_dates=[name for name, kind in kinds.items() if kind == "date"])


def _seconds(read: Callable[[Path], object], path: Path) -> float:
    started = time.perf_counter()
    read(path)
    return time.perf_counter() - started


def main() -> None:
    print("| A million rows of | Ours | `read_csv` | Ratio | `read_csv` with the same types | Ratio |")
    print("|---|--:|--:|--:|--:|--:|")
    fresh = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as folder, fresh:
        for name, table in _tables().items():
            table.to_csv(path := Path(folder) / "table.csv", index=False)
            readers = (_ours, pd.read_csv, _typed_pandas(path))
            rounds = [[fresh.submit(_seconds, read, path).result() for read in readers] for _ in range(REPEATS)]
            ours, *peers = map(median, zip(*rounds, strict=True))
            cells = [f"{ours:.2f} s", *(f"{peer:.2f} s | {ours / peer:.2f}" for peer in peers)]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
