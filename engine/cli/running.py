"""The run command: options to a fitted analysis, and the analysis to a folder."""

import sys
from pathlib import Path

import click

from ..analysis.opening import open_file
from ..analysis.running import first_failure, fit_all, set_up
from ..data.source import Source
from ..errors import InputError
from ..exports.folder import RUN_FILES, claim_folder, write_outputs
from ..training.backends import open_workers
from .flags import refuse_options_for_classes, settings_of
from .options import Flags
from .summary import print_figures, print_notes


def run_analysis(file: Path, out: Path, scheduler: str | None, flags: Flags) -> None:
    settings, workers = settings_of(flags), open_workers(scheduler)
    source, test_file = Source.from_path(file, settings.reading), flags["test_file"]
    test_source = None if test_file is None else Source.from_path(test_file)
    state = open_file(source, settings.question, models=(), test_source=test_source)
    if (dataset := state.basis.require_dataset()).task == "regression":
        refuse_options_for_classes(flags, dataset.question.target)
    state = set_up(state, settings, flags["calibration"])
    claim_folder(out, RUN_FILES, [file] if test_file is None else [file, test_file])
    with click.progressbar(length=100, label="Fitting", file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        state = fit_all(state, workers, lambda done: bar.update(int(100 * done) - bar.pos))
    write_outputs(state, out)
    print_notes(state)
    print_figures(state.evaluation)
    if problem := first_failure(state):
        raise InputError(f"{problem} The other models' results are in {out}.")
