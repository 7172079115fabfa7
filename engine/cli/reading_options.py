"""The options that say how to read a file."""

import click
from click import option

from ..data.source import ReadOptions
from .options import Flags, given, group, pairs

reading = group(
    option("--encoding", help="The file's text encoding, such as cp1252. Default: detected."),
    option("--sheet", help="The sheet of a workbook, or the file in a zip."),
    option("--separator", help="The character between cells, or 'tab'."),
    option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    option("--header-row", type=click.IntRange(0), help="The row with the column names, from 1; 0 if there is none."),
    option("--date-order", type=click.Choice(["dmy", "mdy", "ymd"]), help="How to read 01/02/03."),
    option("--keep-rows", is_flag=True, default=None, help="Keep rows that look like units, totals or notes."),
    option(
        "--drop-rows",
        "--drop-row",
        type=click.IntRange(1),
        multiple=True,
        metavar="N",
        help="Leave out the file's line or row N. Repeat for several.",
    ),
    option("--keep-marks", multiple=True, metavar="COLUMN", help="Keep numbers such as -9999, which mark gaps."),
    option("--last-year", type=int, metavar="YEAR", help="The latest year that two digits can stand for."),
    option("--kind", "kinds", multiple=True, metavar="COLUMN=KIND", help="Read as number, category, date or text."),
)

new_rows = group(
    reading,
    option("--multiply", multiple=True, metavar="COLUMN=FACTOR", help="Convert a column to the unit of training."),
    option("--accept", multiple=True, metavar="COLUMN", help="Use a column as it is, though it seems misread."),
)


def read_options(flags: Flags) -> ReadOptions:
    return ReadOptions(**given({**flags, "kinds": tuple(pairs(flags["kinds"], "--kind"))}, ReadOptions))
