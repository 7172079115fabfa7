"""The score command."""

from pathlib import Path

import click

from ..analysis.saving import from_path
from ..analysis.scoring import score_file
from ..data.source import ReadOptions, Source
from ..storage.spreadsheet import to_csv


def score_rows(
    folder: Path,
    file: Path,
    model: str | None,
    options: ReadOptions,
    for_excel: bool,
    reasons: int,
    at_base_rate: bool,
) -> None:
    source, state = Source.mapped(file, options), from_path(folder, with_file=False)
    scored = score_file(state, state.result(model), source, reasons, at_base_rate=at_base_rate)
    for note in scored.notes:
        click.echo(note.with_flags(), err=True)
    # Programs get one dialect, whatever the file's was.
    click.echo(to_csv(scored.rows, for_excel=for_excel, like=scored.reading if for_excel else None), nl=False)
