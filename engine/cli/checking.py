"""The check command."""

from collections.abc import Sequence
from pathlib import Path

import click
import pandas as pd

from ..analysis.checking import Check, check_sources
from ..analysis.judging_files import with_threshold_again
from ..analysis.saving import from_path, to_archive
from ..analysis.state import AnalysisState
from ..data.source import ReadOptions, Source
from ..errors import InputError
from ..exports.checks import check_report, check_results
from ..exports.folder import RESULTS_FILE, claim_folder, to_json
from ..storage.atomic import replacing_all
from ..storage.format import ANALYSIS_FILE
from ..storage.spreadsheet import to_csv
from ..wording import exact, free_name


def check_rows(
    folder: Path, files: Sequence[Path], out: Path, model: str | None, options: ReadOptions, chooses_again: bool
) -> None:
    if (out / ANALYSIS_FILE).exists():
        raise InputError(f"{out} holds an analysis, whose results a check would overwrite. Choose another folder.")
    sources = [Source.from_path(file, options) for file in files]
    state, check = check_sources(from_path(folder, with_file=chooses_again), sources, model)
    contents = {
        RESULTS_FILE: to_json(check_results(state, check)),
        "scores.csv": to_csv(_scores(state, check), for_excel=False),
        "report.html": check_report(state, check).encode(),
    }
    if chooses_again:
        state = with_threshold_again(state, check)
        contents[ANALYSIS_FILE] = to_archive(state)
    claim_folder(out, contents, [folder, *files])
    try:
        with replacing_all(out, contents) as targets:
            for name, content in contents.items():
                targets[name].write(content)
    except OSError as error:
        raise InputError(f"Cannot write to {out}: {error.strerror}. It is as it was.") from error
    for note in check.notes:
        click.echo(note.with_flags(), err=True)
    click.echo("\n".join([check.verdict, check.on_rows, check.on_drift]))
    if chooses_again:
        threshold = exact(state.threshold(state.result()) or 0)
        click.echo(f"The analysis in {out} flags scores above {threshold}, as chosen on {check.batch.name}.")


def _scores(state: AnalysisState, check: Check) -> pd.DataFrame:
    """As a run's. Rows whose outcome is not known have no `actual`, and are in the part 'unknown'."""
    batch, table = check.batch, pd.DataFrame({"row": check.batch.rows, "part": "test"})
    table["actual"] = batch.y if check.threshold is None else pd.array(batch.y, dtype="Int64")
    table.loc[table["actual"].isna(), "part"] = "unknown"
    if batch.weights is not None:
        table["weight"] = batch.weights
    for result in batch.scoring(state):
        table[free_name(result.name, table.columns)] = batch.scores(state, result)[0]
    return table
