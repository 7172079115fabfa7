"""The command line's options, in the groups that commands share."""

from collections.abc import Callable
from dataclasses import fields
from functools import reduce
from typing import Any

import click
from click import option

from ..data.source import ReadOptions
from ..errors import InputError

# The value of each option by its name: None or () where it was not given.
Flags = dict[str, Any]


def _group(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda command: reduce(lambda decorated, add: add(decorated), reversed(options), command)


scheduler = option("--scheduler", metavar="ADDRESS", help="Fit on the Dask cluster with this scheduler.")

reading = _group(
    option("--encoding", help="The file's text encoding, if not UTF-8, UTF-16 or Windows-1252."),
    option("--sheet", help="The sheet of a workbook, or the file in a zip."),
    option("--separator", help="The character between cells, or 'tab'."),
    option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    option("--header-row", type=click.IntRange(0), help="The row with the column names, from 1; 0 if there is none."),
    option("--date-order", type=click.Choice(["dmy", "mdy", "ymd"]), help="How to read 01/02/03."),
    option("--keep-rows", is_flag=True, default=None, help="Keep rows that look like units, totals or notes."),
    option("--kind", "kinds", multiple=True, metavar="COLUMN=KIND", help="Read as number, category, date or text."),
)

question = _group(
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

fitting = _group(
    option(
        "--models",
        metavar="A,B",
        help="Of tree, forest, mars, prim, hme, mlp, logistic and boosting; or 'all'. Default: tree,forest.",
    ),
    option("--set", "params", multiple=True, metavar="MODEL.SETTING=VALUE", help="Such as forest.n_estimators=100."),
    option("--sampling", help="none, weights, under, over, smote, borderline, adasyn, tomek or smoteenn."),
    option("--ratio", type=float, help="Rare rows per common one after sampling. Default: 1."),
    option("--calibration", help="auto (after sampling only), sigmoid, isotonic or none."),
    option("--tune", type=int, metavar="TRIALS", help="Search each model's settings with this many trials."),
)

deciding = _group(
    option(
        "--rule",
        help="Such as f1, recall:0.8, alerts:50 or guaranteed-recall:0.8. Default: youden, or cost given costs.",
    ),
    option("--cost", "costs", multiple=True, metavar="CELL=AMOUNT", help="For tp, fp, fn or tn. A gain is negative."),
    option("--amount-column", metavar="COLUMN", help="Adds each row's own amount to the cost of missing it."),
    option("--base-rate", type=float, help="The share of positives expected in use."),
    option("--volume", type=float, help="The number of rows expected in use."),
)


def is_given(flags: Flags, name: str) -> bool:
    return flags.get(name) not in (None, ())


def given(flags: Flags, kind: Any) -> dict[str, Any]:
    """The options that were used, of those named like the fields of a dataclass."""
    return {field.name: flags[field.name] for field in fields(kind) if is_given(flags, field.name)}


def pairs(words: tuple[str, ...], flag: str) -> list[tuple[str, str]]:
    for word in words:
        if "=" not in word:
            raise InputError(f"{flag} takes NAME=VALUE, not {word!r}.")
    return [(name, value) for name, _, value in (word.rpartition("=") for word in words)]


def read_options(flags: Flags) -> ReadOptions:
    return ReadOptions(**given({**flags, "kinds": tuple(pairs(flags["kinds"], "--kind"))}, ReadOptions))
