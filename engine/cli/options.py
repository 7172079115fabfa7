"""The command line's options, in the groups that commands share."""

import math
from collections.abc import Callable
from dataclasses import fields
from functools import reduce
from typing import Any

from click import option

from ..errors import InputError
from ..evaluation.typed import read_number

# The value of each option by its name: None or () where it was not given.
Flags = dict[str, Any]


def group(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda command: reduce(lambda decorated, add: add(decorated), reversed(options), command)


def _typed(least: float, most: float) -> Callable[[str], float]:
    """An option's type that reads a number as the dashboard's fields do."""

    def read(text: str) -> float:
        if math.isnan(value := read_number(text, (least, most))) or (most > 1 and text.endswith("%")):
            raise ValueError(f"{text!r} is not a number{' of rows' * (most > 1)}.")
        return value

    return read


scheduler = option("--scheduler", metavar="ADDRESS", help="Fit on the Dask cluster with this scheduler.")

fitting = group(
    option(
        "--models",
        metavar="A,B",
        help="Of tree, forest, mars, prim, hme, mlp, logistic, boosting, blend; or 'all'. Default: tree,forest.",
    ),
    option("--set", "params", multiple=True, metavar="MODEL.SETTING=VALUE", help="Such as forest.n_estimators=100."),
    option("--sampling", help="none, weights, under, over, smote, borderline, adasyn, tomek or smoteenn."),
    option("--ratio", type=float, help="Rare rows per common one after sampling. Default: 1."),
    option("--calibration", help="auto (after sampling only), sigmoid, isotonic or none."),
    option("--tune", type=int, metavar="TRIALS", help="Search each model's settings with this many trials."),
)

deciding = group(
    option(
        "--rule",
        help="Such as f1, recall:0.8, alerts:50 or guaranteed-recall:0.8. Default: youden, or cost given costs.",
    ),
    option(
        "--review-rule", metavar="RULE", help="Adds a lower threshold for review, such as alerts:50 for the next 50."
    ),
    option(
        "--cost",
        "costs",
        multiple=True,
        metavar="CELL=AMOUNT",
        help="For tp, fp, fn, tn or review: a sum, a share of the amount, or both (fn=20+45%). A gain is negative.",
    ),
    option("--amount-column", metavar="COLUMN", help="Each row's amount. By default a miss costs all of it."),
    option("--base-rate", type=_typed(0, 1), metavar="SHARE", help="The share of positives expected in use."),
    option("--volume", type=_typed(0, math.inf), metavar="ROWS", help="The number of rows expected in use."),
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
