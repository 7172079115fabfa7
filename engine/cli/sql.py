"""The sql command."""

from pathlib import Path

import click

from ..errors import InputError
from ..wording import listing


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.option("--model", metavar="NAME", help="A tree or PRIM. Default: the model in use.")
@click.option(
    "--dialect",
    metavar="NAME",
    default="standard",
    help="sqlite, duckdb, postgres, mysql, snowflake or bigquery. The default runs on the first three.",
)
@click.option("--table", metavar="NAME", default="new_rows", help="The table to select from. Default: new_rows.")
def sql(folder: Path, model: str | None, dialect: str, table: str) -> None:
    """Print a query that adds a score and a flag to a table's rows. DIR is the output of run, or an analysis file."""
    from ..analysis.saving import from_path
    from ..analysis.scoring import review_in_force
    from ..inspection.rule_export import has_rules
    from ..inspection.sql.query import rules_sql

    state = from_path(folder)
    result = state.result(model)
    if not has_rules(result):
        others = listing([repr(other.name) for other in state.results if has_rules(other)], "or")
        advice = f"Choose {others} with --model." if others else "Fit a tree or PRIM."
        raise InputError(f"{result.name} is not a list of rules, so it cannot be written as SQL. {advice}")
    basis, threshold, review = state.basis, state.threshold(result), review_in_force(state, result)
    query = rules_sql(result, threshold, basis.table, basis.source, dialect=dialect, relation=table, review=review)
    click.echo(query.encode(), nl=False)
