"""The score command."""

from pathlib import Path

import click

from ..analysis.saving import open_for_scoring
from ..analysis.scoring import score_file
from ..analysis.state import Analysis
from ..analysis.thresholds import chosen_result
from ..data.source import ReadOptions, Source
from ..data.spelling import require
from ..errors import InputError
from ..storage.format import ANALYSIS_FILE
from ..storage.spreadsheet import to_csv
from ..training.result import Result


def analysis_file(folder: Path) -> Path:
    path = folder / ANALYSIS_FILE if folder.is_dir() else folder
    if not path.is_file():
        raise InputError(f"There is no analysis at {folder}. Name the --out folder of a run, or an analysis file.")
    return path


def named_result(analysis: Analysis, model: str | None) -> Result:
    in_use, by_name = chosen_result(analysis), {result.name: result for result in analysis.results()}
    return in_use if model is None else by_name[require(model, by_name, "model")]


def score_rows(folder: Path, file: Path, model: str | None, options: ReadOptions, for_excel: bool) -> None:
    path = analysis_file(folder)
    source, analysis = Source.mapped(file, options), open_for_scoring(path)
    result = named_result(analysis, model)
    scored = score_file(analysis, result, source)
    for note in scored.notes:
        click.echo(note.with_flags(), err=True)
    # Programs get one dialect, whatever the file's was.
    click.echo(to_csv(scored.rows, for_excel=for_excel, like=scored.reading if for_excel else None), nl=False)
