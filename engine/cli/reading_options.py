"""The options that say how to read a file."""

import click
from click import option

from ..data.source import ReadOptions
from .options import Flags, given, group, pairs

reading = group(
    option("--encoding", help="The file's text encoding, if not UTF-8, UTF-16 or Windows-1252."),
    option("--sheet", help="The sheet of a workbook, or the file in a zip."),
    option("--separator", help="The character between cells, or 'tab'."),
    option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    option("--header-row", type=click.IntRange(0), help="The row with the column names, from 1; 0 if there is none."),
    option("--date-order", type=click.Choice(["dmy", "mdy", "ymd"]), help="How to read 01/02/03."),
    option("--keep-rows", is_flag=True, default=None, help="Keep rows that look like units, totals or notes."),
    option("--kind", "kinds", multiple=True, metavar="COLUMN=KIND", help="Read as number, category, date or text."),
)


def read_options(flags: Flags) -> ReadOptions:
    return ReadOptions(**given({**flags, "kinds": tuple(pairs(flags["kinds"], "--kind"))}, ReadOptions))
