"""The folder that the run command writes."""

import json
import math
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..evaluation.counts import count
from ..storage.atomic import replacing
from ..storage.format import SUFFIX
from ..storage.spreadsheet import to_csv
from ..views.report import build_report
from .result import Result
from .saving import to_archive
from .settings import Settings
from .state import Analysis
from .tables import point_figures, scores_table
from .thresholds import chosen_result, threshold_of

ANALYSIS_FILE = f"analysis{SUFFIX}"


def results_summary(analysis: Analysis) -> dict[str, Any]:
    """Measured on test rows. An undefined figure is null."""
    dataset = analysis.require_dataset()
    failed = {
        variant.name: activity.problem
        for variant in analysis.lineup.variants
        if (activity := analysis.lineup.activity(variant)) and activity.problem
    }
    return {
        "target": dataset.question.target,
        "task": dataset.task,
        "positive": list(dataset.positive),
        "excluded": dict(dataset.excluded),
        "rows": {"training": len(dataset.train), "reserved": len(dataset.reserved), "test": len(dataset.test)},
        "notes": [*(analysis.table.notes if analysis.table else ()), *dataset.notes],
        "recommended": chosen_result(analysis).name,
        "models": {result.name: _model_summary(analysis, result) for result in analysis.results()},
        "failed": failed,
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
    return summary | {"settings": dict(result.run.params)}


def write_outputs(analysis: Analysis, folder: Path) -> None:
    files: dict[str, Callable[[], bytes]] = {
        ANALYSIS_FILE: lambda: to_archive(analysis),
        "scores.csv": lambda: to_csv(scores_table(analysis), for_excel=False),
        "results.json": lambda: json.dumps(results_summary(analysis), indent=2, allow_nan=False).encode() + b"\n",
        "settings.json": lambda: Settings.of(analysis).dumps().encode(),
        "report.html": lambda: build_report(analysis).encode(),
    }
    try:
        for name, make in files.items():
            with replacing(folder / name) as file:
                file.write(make())
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
