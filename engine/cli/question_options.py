"""The options that say what to predict, from which columns, and which rows judge it."""

import click
from click import option

from .options import group

question = group(
    option("--target", metavar="COLUMN", help="The column to predict."),
    option("--positive", multiple=True, metavar="VALUE", help="A value to catch. Default: the rarest."),
    option("--above", type=float, help="Catch the rows whose numeric target is above this."),
    option("--below", type=float, help="Catch the rows whose numeric target is below this."),
    option("--task", type=click.Choice(["classification", "regression"]), help="Default: by the target's values."),
    option("--include", multiple=True, metavar="COLUMN", help="Use a column that would be left out."),
    option("--exclude", multiple=True, metavar="COLUMN", help="Leave a column out."),
    option("--scores", multiple=True, metavar="COLUMN", help="A column of existing scores to evaluate."),
    option("--split", type=click.Choice(["auto", "stratified", "group", "time"]), help="How test rows are chosen."),
    option("--split-column", metavar="COLUMN", help="The group or time column."),
    option("--test-share", type=float, help="Default: 0.25."),
    option("--reserved-share", type=float, help="Training rows kept for a guaranteed rule. Default: 0.3 with one."),
    option("--seed", type=click.IntRange(0, 2**31 - 1), help="Default: 0."),
)
