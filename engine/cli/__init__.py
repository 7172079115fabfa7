"""The `skewlens` command. Each command imports what it needs when it runs, so that help and refusals are quick."""

import atexit
import gc
import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from ..errors import InputError
from . import options
from .question_options import question
from .reading_options import new_rows, read_options, reading
from .sql import sql

APP = Path(__file__).resolve().parents[2] / "app.py"


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--port", type=click.IntRange(1, 65535), help="Port of the dashboard. Default: 8501, or the next free.")
@click.option("--address", help="Address to listen on. Default: this machine only.")
@click.option("--allow-host", multiple=True, help="A further host name that visitors use. Repeat for several.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@options.scheduler
@click.pass_context
def skewlens(
    context: click.Context,
    port: int | None,
    address: str | None,
    allow_host: tuple[str, ...],
    no_browser: bool,
    scheduler: str | None,
) -> None:
    """Explore models and thresholds on imbalanced data. With no command, opens the dashboard."""
    if scheduler:
        os.environ["SKEWLENS_SCHEDULER"] = scheduler
    if context.invoked_subcommand is None:
        from streamlit.web.cli import main as streamlit

        hosts = ("localhost", "127.0.0.1", *allow_host) if allow_host else ()
        flags = [f"--server.{name}={value}" for name, value in (("port", port), ("address", address)) if value]
        flags += [f"--server.allowedHosts={host}" for host in hosts] + ["--server.headless=true"] * no_browser
        streamlit(["run", str(APP), *flags], prog_name="streamlit")


@skewlens.command()
@click.argument("file", type=Path)
@reading
def inspect(file: Path, **flags: Any) -> None:
    """Print how FILE is read, as JSON."""
    from ..data.reading import read_table
    from ..data.source import Source
    from ..data.table import summary

    click.echo(json.dumps(summary(read_table(Source.mapped(file, read_options(flags)))), indent=2))


@skewlens.command()
@click.argument("file", type=Path)
@click.option("--out", type=Path, required=True, metavar="DIR", help="Folder for the scores, report and models.")
@question
@options.fitting
@options.deciding
@new_rows
@options.scheduler
@click.option("--settings", type=Path, metavar="FILE", help="Repeat an analysis from its exported settings.")
def run(file: Path, out: Path, scheduler: str | None, **flags: Any) -> None:
    """Fit models on FILE, choose thresholds, and write the results."""
    with _importing():
        from .running import run_analysis

    run_analysis(file, out, scheduler, flags)


@skewlens.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("file", type=Path)
@click.option("--model", metavar="NAME", help="Default: the model in use, or the best on validation rows.")
@click.option(
    "--for-excel", is_flag=True, help="Keep FILE's semicolons and decimal commas, and mark the text as UTF-8."
)
@click.option("--reasons", type=click.IntRange(0, 50), default=0, metavar="N", help="Add N reasons to flagged rows.")
@click.option("--at-base-rate", is_flag=True, help="Add each score as a probability at the base rate in use.")
@new_rows
def score(
    folder: Path, file: Path, model: str | None, for_excel: bool, reasons: int, at_base_rate: bool, **flags: Any
) -> None:
    """Print FILE's rows with a score and a flag, as CSV. DIR is the output of run, or an analysis file."""
    with _importing():
        from .scoring import score_rows

    score_rows(folder, file, model, read_options(flags), for_excel, reasons, at_base_rate)


@skewlens.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("files", metavar="FILE...", type=Path, nargs=-1, required=True)
@click.option("--out", type=Path, required=True, metavar="DIR2", help="Folder for the results, scores and report.")
@click.option("--model", metavar="NAME", help="Default: the model in use, or the best on validation rows.")
@click.option("--choose-again", is_flag=True, help="Also write the analysis, with its threshold chosen on FILE.")
@new_rows
def check(
    folder: Path, files: tuple[Path, ...], out: Path, model: str | None, choose_again: bool, **flags: Any
) -> None:
    """Say whether the model in DIR still holds on FILE, and what has shifted. Earlier FILEs give a trend."""
    with _importing():
        from .checking import check_rows

    check_rows(folder, files, out, model, read_options(flags), choose_again)


skewlens.add_command(sql)


@skewlens.command()
def prepare() -> None:
    """Compile the models now. Otherwise each one's first fit after an install waits for that."""
    from .preparing import compile_models

    click.echo("Compiling the models, once.", err=True)
    compile_models()


@contextmanager
def _importing() -> Iterator[None]:
    """Libraries make many objects and free none, so collecting among them, now or at exit, only wastes time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
        atexit.register(gc.freeze)


def main(arguments: Sequence[str] | None = None) -> None:
    """A refusal is one sentence on standard error, and exit status 2."""
    try:
        skewlens.main(arguments, prog_name="skewlens", standalone_mode=False)
    except (InputError, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else error.note.with_flags()
        click.echo(" ".join(message.splitlines()), err=True)
        sys.exit(2)
    except MemoryError:
        click.echo("There was not enough memory. Try fewer rows or columns.", err=True)
        sys.exit(2)
    except click.Abort:
        sys.exit(130)
