"""The folder that the run command writes."""

import json
import math
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

from ..analysis.saving import snapshot
from ..analysis.settings import Settings
from ..analysis.state import Analysis
from ..analysis.tables import point_figures, scores_table
from ..analysis.thresholds import chosen_result, cost_on_test_rows, threshold_of
from ..errors import InputError
from ..evaluation.counts import count
from ..storage.atomic import replacing
from ..storage.format import ANALYSIS_FILE, write_archive
from ..storage.spreadsheet import to_csv
from ..training.result import Result
from ..views.report import build_report


def results_summary(analysis: Analysis) -> dict[str, Any]:
    """Measured on test rows. An undefined figure is null."""
    dataset = analysis.require_dataset()
    return {
        "target": dataset.question.target,
        "task": dataset.task,
        "positive": list(dataset.positive),
        "excluded": dict(dataset.excluded),
        "rows": {"training": len(dataset.train), "reserved": len(dataset.reserved), "test": len(dataset.test)},
        "notes": [note.with_flags() for note in (*(analysis.table.notes if analysis.table else ()), *dataset.notes)],
        "recommended": chosen_result(analysis).name,
        "models": {result.name: _model_summary(analysis, result) for result in analysis.results()},
        "failed": analysis.lineup.problems(),
    }


def _model_summary(analysis: Analysis, result: Result) -> dict[str, Any]:
    summary: dict[str, Any] = {
        key: value if math.isfinite(value) else None for key, value in point_figures(result, "test").items()
    }
    if result.dataset.task == "classification":
        threshold, scored = threshold_of(analysis, result), result.scored("test")
        matrix = count(scored.actual, scored.scores).at(threshold.value)
        summary |= {"threshold": threshold.value, **asdict(matrix)}
        summary |= {"rule": threshold.reason, "goal_reached": threshold.reached}
        if analysis.decisions.costs_in_force is not None:
            summary["cost"] = cost_on_test_rows(analysis, result, threshold.value)[0]
    return summary | {"settings": dict(result.run.params)}


def _results_json(analysis: Analysis) -> str:
    return json.dumps(results_summary(analysis), indent=2, allow_nan=False) + "\n"


_WRITERS: dict[str, Callable[[Analysis, IO[bytes]], object]] = {
    ANALYSIS_FILE: lambda analysis, file: write_archive(snapshot(analysis), file),
    "scores.csv": lambda analysis, file: file.write(to_csv(scores_table(analysis), for_excel=False)),
    "results.json": lambda analysis, file: file.write(_results_json(analysis).encode()),
    "settings.json": lambda analysis, file: file.write(Settings.of(analysis).dumps().encode()),
    "report.html": lambda analysis, file: file.write(build_report(analysis).encode()),
}


def make_folder(folder: Path, table_file: Path) -> None:
    if any((folder / name).resolve() == table_file.resolve() for name in _WRITERS):
        raise InputError(f"Writing to {folder} would overwrite {table_file.name}. Choose another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot create the folder {folder}: {error.strerror}.") from error


def write_outputs(analysis: Analysis, folder: Path) -> None:
    """No file takes its place until all are written, so a failure never mixes this run's with an earlier one's."""
    try:
        with ExitStack() as drafts:
            for name, write in _WRITERS.items():
                write(analysis, file := drafts.enter_context(replacing(folder / name)))
                file.flush()
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
