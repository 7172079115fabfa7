"""The folder that the run command writes."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any

from ..analysis.saving import snapshot
from ..analysis.settings import Settings
from ..analysis.state import AnalysisState
from ..errors import InputError
from ..evaluation.tables import scores_table
from ..storage.atomic import replacing_all
from ..storage.format import ANALYSIS_FILE, write_archive
from ..storage.spreadsheet import to_csv
from .documents import report_of, results_of

RESULTS_FILE = "results.json"

_WRITERS: dict[str, Callable[[AnalysisState, IO[bytes]], object]] = {
    ANALYSIS_FILE: lambda state, file: write_archive(snapshot(state), file),
    "scores.csv": lambda state, file: file.write(to_csv(scores_table(state.evaluation), for_excel=False)),
    RESULTS_FILE: lambda state, file: file.write(to_json(results_of(state))),
    "settings.json": lambda state, file: file.write(Settings.of(state).dumps().encode()),
    "report.html": lambda state, file: file.write(report_of(state).encode()),
}
RUN_FILES = tuple(_WRITERS)


def to_json(results: dict[str, Any]) -> bytes:
    return (json.dumps(results, indent=2, allow_nan=False) + "\n").encode()


def claim_folder(folder: Path, names: Iterable[str], inputs: Iterable[Path]) -> None:
    """Make the folder. Files with these names are replaced only where an earlier run wrote them."""
    taken = [folder / name for name in names if (folder / name).is_symlink() or (folder / name).exists()]
    read = {path.resolve() for path in inputs}
    for path in taken:
        if path.resolve() in read or not path.is_file() or not _holds_results(folder):
            text = f"Writing to {folder} would overwrite {path.name}, which no run wrote. Choose another folder."
            raise InputError(text, "folder-in-use")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot create the folder {folder}: {error.strerror}.") from error


def write_outputs(state: AnalysisState, folder: Path) -> None:
    try:
        with replacing_all(folder, _WRITERS) as files:
            for name, write in _WRITERS.items():
                write(state, files[name])
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}. It is as it was.") from error


def _holds_results(folder: Path) -> bool:
    try:
        return json.loads((folder / RESULTS_FILE).read_bytes()).keys() >= {"target", "task", "recommended", "models"}
    except (OSError, ValueError, AttributeError):
        return False
