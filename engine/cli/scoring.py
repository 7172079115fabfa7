"""The score command."""

from pathlib import Path

import click

from ..analysis.outputs import ANALYSIS_FILE
from ..analysis.saving import from_archive
from ..analysis.scoring import score_file
from ..analysis.thresholds import chosen_result
from ..data.source import ReadOptions, Source
from ..errors import InputError
from ..storage.spreadsheet import to_csv
from ..training.workers import Threads
from ..wording import listing


def score_rows(folder: Path, file: Path, model: str | None, options: ReadOptions) -> None:
    path = folder / ANALYSIS_FILE if folder.is_dir() else folder
    if not path.is_file():
        raise InputError(f"There is no analysis at {folder}. Name the --out folder of a run, or an analysis file.")
    analysis = from_archive(path, str(path), Threads())
    results = analysis.results()
    if model is None:
        result = chosen_result(analysis)
    else:
        exact = [result for result in results if result.name == model]
        loose = [result for result in results if result.name.casefold() == model.casefold()]
        if not loose:
            names = listing([result.name for result in results], "or", most=30)
            raise InputError(f"There is no model called {model!r} in {folder}: choose from {names}.")
        result = (exact or loose)[0]
    scored = score_file(analysis, result, Source.from_path(file, options))
    for note in scored.notes:
        click.echo(note, err=True)
    click.echo(to_csv(scored.rows, for_excel=False), nl=False)
