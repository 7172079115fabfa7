"""Times one of our models beside its peers: the same rows and cores, each in a process of its own."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil
from sklearn.metrics import r2_score, roc_auc_score

from .tables import Maker

HERE = Path(__file__).parent
PEER_PYTHON = HERE.parent / ".peers" / "bin" / "python"


@dataclass(frozen=True)
class Peer:
    """A script in peers/, run by Rscript or by the peers' Python (ours, if `shares_python`).

    It is given a folder and `options` as name=value words; peers/common.R and peers/common.py read them.
    """

    name: str
    script: str
    options: Mapping[str, Any] = field(default_factory=dict)
    shares_python: bool = False

    def command(self, folder: Path) -> list[str]:
        python = sys.executable if self.shares_python else str(PEER_PYTHON)
        words = [f"{name}={value}" for name, value in self.options.items()]
        return [
            "Rscript" if self.script.endswith(".R") else python,
            str(HERE / "peers" / self.script),
            str(folder),
            *words,
        ]


@dataclass(frozen=True)
class Case:
    """`table(rows + test_rows, seed)` is cut into training and test rows, and `ours(seed)` is an estimator.

    Fitting and predicting are timed. Importing and loading compiled code are not: `warm_up` runs first, by
    default a fit on 500 rows. `target` is the wanted ratio to the peer named `against`, else to the fastest.
    """

    name: str
    table: Maker
    rows: int
    ours: Callable[[int], Any]
    peers: tuple[Peer, ...]
    target: float = 2.0
    against: str | None = None
    fixed_test_rows: int | None = None
    warm_up: Callable[[], object] | None = None

    @property
    def test_rows(self) -> int:
        """Enough for 200 positives: on 20, ROC AUC varies by 0.05 from one draw to the next."""
        rate = getattr(self.table, "keywords", {}).get("rate", 1)
        return self.fixed_test_rows or max(20_000, round(200 / rate))


@dataclass(frozen=True)
class Timing:
    """`accuracy` is ROC AUC for a 0/1 target, and R² otherwise."""

    seconds: float
    accuracy: float
    peak_bytes: float


def all_cases() -> Iterator[Case]:
    for path in sorted(HERE.glob("cases/[!_]*.py")):
        yield from import_module(f"benchmarks.cases.{path.stem}").CASES


def race(case: Case, seeds: int) -> dict[str, Timing]:
    """By contender, ours first: the median time, the mean accuracy and the highest peak over the seeds."""
    runs: dict[str, list[Timing]] = {}
    for seed in range(seeds):
        with tempfile.TemporaryDirectory() as name:
            folder, table = Path(name), case.table(case.rows + case.test_rows, seed)
            table[: case.rows].to_csv(folder / "train.csv", index=False)
            table[case.rows :].drop(columns=["y", "weight"], errors="ignore").to_csv(folder / "test.csv", index=False)
            ours = [sys.executable, "-m", "benchmarks.ours", str(folder), f"case={case.name}"]
            for contender, command in {"Skewlens": ours, **{p.name: p.command(folder) for p in case.peers}}.items():
                timing = _run([*command, f"seed={seed}"], folder, table["y"][case.rows :])
                runs.setdefault(contender, []).append(timing)
    return {
        contender: Timing(
            float(np.median([timing.seconds for timing in timings])),
            float(np.mean([timing.accuracy for timing in timings])),
            max(timing.peak_bytes for timing in timings),
        )
        for contender, timings in runs.items()
    }


def _run(command: list[str], folder: Path, actual: pd.Series) -> Timing:
    with (folder / "log.txt").open("w") as log:
        process = psutil.Popen(command, cwd=HERE.parent, stdout=log, stderr=subprocess.STDOUT)
        peak = 0
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.03)
    if process.returncode:
        raise RuntimeError(f"{' '.join(command)} failed:\n{(folder / 'log.txt').read_text()}")
    seconds, *scores = np.loadtxt(folder / "result.txt")
    measure = roc_auc_score if actual.isin([0, 1]).all() else r2_score
    return Timing(seconds, measure(actual, scores), peak)
