"""The options that say what to predict, from which columns, and which rows judge it."""

from pathlib import Path

import click
from click import option

from .options import group

question = group(
    option("--target", metavar="COLUMN", help="The column to predict."),
    option("--positive", multiple=True, metavar="VALUE", help="A value to catch. Default: the rarest."),
    option("--above", type=float, help="Catch the rows whose numeric target is above this."),
    option("--below", type=float, help="Catch the rows whose numeric target is below this."),
    option("--blank-means-no", is_flag=True, default=None, help="Count an empty target as negative, not unknown."),
    option("--task", type=click.Choice(["classification", "regression"]), help="Default: by the target's values."),
    option("--include", multiple=True, metavar="COLUMN", help="Use a column that would be left out."),
    option("--exclude", multiple=True, metavar="COLUMN", help="Leave a column out."),
    option("--scores", multiple=True, metavar="COLUMN", help="A column of existing scores to evaluate."),
    option("--reversed-scores", multiple=True, metavar="COLUMN", help="The same, where lower means more likely."),
    option("--scores-unseen", is_flag=True, default=None, help="The models behind the scores saw none of these rows."),
    option("--weight", metavar="COLUMN", help="The column that says how many cases each row stands for."),
    option("--split", type=click.Choice(["auto", "stratified", "group", "time"]), help="How test rows are chosen."),
    option("--split-column", metavar="COLUMN", help="The group or time column."),
    option("--whole-days", is_flag=True, default=None, help="Group by the day of the split column, a date."),
    option("--test-share", type=float, help="Default: 0.25."),
    option("--test-file", type=Path, metavar="FILE", help="Test on the rows of this second file."),
    option("--test-where", metavar="COLUMN=VALUE", help="Test on the rows that have this value."),
    option("--test-from", metavar="DATE", help="Test on the rows from this date on, such as 2024-07-01."),
    option("--evaluate", type=click.Choice(["holdout", "cv"]), help="Default: cv (cross-validation) in a small study."),
    option("--refit-latest", is_flag=True, default=None, help="Under a time split, also learn from the last rows."),
    option("--reserved-share", type=float, help="Training rows kept for a guaranteed rule. Default: 0.3 with one."),
    option("--seed", type=click.IntRange(0, 2**31 - 1), help="Default: 0."),
)
