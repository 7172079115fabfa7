"""The score command."""

from pathlib import Path

import click

from ..analysis.saving import open_for_scoring
from ..analysis.scoring import score_file
from ..analysis.thresholds import chosen_result
from ..data.source import ReadOptions, Source
from ..data.spelling import require
from ..errors import InputError
from ..storage.format import ANALYSIS_FILE
from ..storage.spreadsheet import to_csv


def score_rows(folder: Path, file: Path, model: str | None, options: ReadOptions, for_excel: bool) -> None:
    path = folder / ANALYSIS_FILE if folder.is_dir() else folder
    if not path.is_file():
        raise InputError(f"There is no analysis at {folder}. Name the --out folder of a run, or an analysis file.")
    source, analysis = Source.mapped(file, options), open_for_scoring(path)
    result = chosen_result(analysis)
    if model is not None:
        by_name = {result.name: result for result in analysis.results()}
        result = by_name[require(model, by_name, "model")]
    scored = score_file(analysis, result, source)
    for note in scored.notes:
        click.echo(note.with_flags(), err=True)
    # Programs get one dialect, whatever the file's was.
    click.echo(to_csv(scored.rows, for_excel=for_excel, like=scored.reading if for_excel else None), nl=False)
