"""Numbers and dates out of cells that a database may hold as such, or as the text of the user's file."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from ...data.spelling import MISSING_MARKERS, SPREADSHEET_ERRORS, quoted
from ...data.table import Column
from ...errors import InputError
from ...models.rules import sql_name, sql_number, sql_text
from .cells import SqlColumn, Step, among, case, chained, lowered, without

Branches = list[tuple[str, str]]

_DIGITS = "'0123456789'"
_MOST_TRIED = 20_000
_MOST_LISTED = 500
_UNREAD = "unread"


def number_steps(column: SqlColumn, spec: Column, cells: pd.Series) -> list[Step]:
    """`cells` holds the reader's value for each distinct text. The last step gives the alias `value`."""
    texts = cells.index.to_series()
    has_points = bool(texts.str.contains(".", regex=False).any())
    steps = partial(_number_steps, spec=spec, has_points=has_points, is_whole=bool((cells.dropna() % 1 == 0).all()))
    if cells.dropna().isin((0, 1)).all():
        cells = pd.concat([cells, pd.Series({"true": 1.0, "false": 0.0})])
    return _mended(steps, column, cells, sql_number)


def date_steps(column: SqlColumn, spec: Column, cells: pd.Series) -> list[Step]:
    """The last steps give an alias for each calendar part."""
    moments = cells.dt.strftime("%Y%m%d%H").astype(float)
    if spec.date_style and spec.last_year == Column.last_year and cells.count():
        spec = replace(spec, last_year=(cells.min().year + cells.max().year) // 2 + 50)
    steps = _mended(partial(_date_steps, spec=spec), column, moments, lambda moment: str(int(moment)))
    year, month, day, hour, march_year = map(column.alias, ("year", "month", "day", "hour", "march_year"))
    digits = f"CAST({column.alias('value')} AS TEXT)"
    places = {year: "1, 4", month: "5, 2", day: "7, 2", hour: "9, 2"}
    steps.append({part: f"CAST(SUBSTR({digits}, {place}) AS INTEGER)" for part, place in places.items()})
    # Sakamoto's method. Each division is exact, since databases disagree about the others.
    leaps = "{} - {} + {}".format(*(f"({march_year} - {march_year} % {span}) / {span}" for span in (4, 100, 400)))
    days = f"{march_year} + {leaps} + CAST(SUBSTR('032503514624', {month}, 1) AS INTEGER) + {day}"
    return [
        *steps,
        {march_year: f"{year} - CASE WHEN {month} < 3 THEN 1 ELSE 0 END"},
        {column.alias("weekday"): f"SUBSTR('SunMonTueWedThuFriSat', CAST({days} AS INTEGER) % 7 * 3 + 1, 3)"},
    ]


def _number_steps(column: SqlColumn, listed: Branches, spec: Column, has_points: bool, is_whole: bool) -> list[Step]:
    text, bare, digits = column.text, column.alias("bare"), column.alias("digits")
    mark, group = (",", ".") if spec.decimal == "," else (".", ",")
    signed = f"CASE WHEN {text} LIKE '%(%)' THEN REPLACE({without(text, ')')}, '(', '-') ELSE {text} END"
    units = sorted(lowered(spec.unit)) if spec.unit else []
    is_grouped = (
        f"({bare} LIKE '%{group}___' OR {bare} LIKE '%{group}___{mark}%') AND {bare} NOT LIKE '%{mark}%{group}%' "
        f"AND {bare} NOT LIKE '%{group}_{mark}%' AND LTRIM({bare}, '+-') NOT LIKE '0%'"
    )
    ungrouped = f"CASE WHEN {is_grouped} THEN {without(bare, group)} WHEN {bare} NOT LIKE '%{group}%' THEN {bare} END"
    is_native = _is_plain(text)
    if mark == ",":
        # 1.234 is a thousand in the file. In a database it may be that text, that text misread, or a true fraction.
        is_text = column.any_row("LIKE '%,%'")
        doubt = f"{text} LIKE '%.%'" if is_whole else is_grouped
        is_native += f" AND NOT ({doubt})" if has_points else f" AND NOT ({is_grouped} AND {is_text})"
        if not is_whole:
            ungrouped = f"CASE WHEN {bare} LIKE '%,%' OR {bare} NOT LIKE '%.%' OR {is_text} THEN {ungrouped} END"
    branches = [
        *listed,
        # From the cell itself, since SQLite rounds a number when it makes text of it.
        (is_native, f"CAST({column.alias('cell')} AS DOUBLE PRECISION)"),
        (_is_blank(column), "NULL"),
        (_is_plain(digits), f"CAST({digits} AS DOUBLE PRECISION)"),
    ]
    value = case(branches, column.failure("is not a clear number", "DOUBLE PRECISION"))
    for placeholder in spec.placeholders:
        value = f"NULLIF({value}, {sql_number(placeholder)})"
    return [
        {bare: f"TRIM({without(signed, units)})"},
        {digits: f"REPLACE({ungrouped}, ',', '.')"},
        {column.alias("value"): value},
    ]


def _is_plain(text: str) -> str:
    """Spelled out because SQLite casts any text to a number, and no pattern syntax is common to all."""
    rest = f"LTRIM(LTRIM(LTRIM(LTRIM({text}, '+-'), {_DIGITS}), '.'), {_DIGITS})"
    return (
        f"RTRIM({rest}, {_DIGITS}) IN ('', 'e', 'e+', 'e-') AND RTRIM({text}, {_DIGITS}) <> {text}\n        "
        f"AND {text} NOT LIKE 'e%' AND {text} NOT LIKE '%..%' AND SUBSTR({text}, 2, 1) NOT IN ('+', '-')"
    )


def _is_blank(column: SqlColumn) -> str:
    return f"{column.text} IS NULL OR {column.text} {among(MISSING_MARKERS | SPREADSHEET_ERRORS)}"


def _date_steps(column: SqlColumn, listed: Branches, spec: Column) -> list[Step]:
    """The value is a number such as 2024013115: year, month, day and hour."""
    text, dashed, padded, iso, day, hour = map(column.alias, ("text", "dashed", "padded", "iso", "date", "clock"))
    dashes = f"REPLACE(REPLACE({text}, '/', '-'), '.', '-')"
    padding = [
        (f"{dashed} LIKE '__-_-%'", f"SUBSTR({dashed}, 1, 3) || '0' || SUBSTR({dashed}, 4)"),
        (f"LENGTH({dashed}) = 8 AND LTRIM({dashed}, {_DIGITS}) = ''", _joined(dashed, "1, 4", "5, 2", "7, 2")),
    ]
    layouts = [(f"{padded} LIKE '____-__-__%'", padded)]
    if spec.date_order in ("dmy", "mdy"):
        places = ("4, 2", "1, 2") if spec.date_order == "dmy" else ("1, 2", "4, 2")
        hundreds, last = divmod(spec.last_year, 100)
        century = f"CASE WHEN SUBSTR({padded}, 7, 2) <= '{last:02}' THEN '{hundreds}' ELSE '{hundreds - 1}' END"
        layouts += [
            (
                f"{padded} || ' ' LIKE '__-__-__ %'",
                f"{century} || {_joined(padded, '7, 2', *places)} || SUBSTR({padded}, 9)",
            ),
            (f"{padded} LIKE '__-__-____%'", f"{_joined(padded, '7, 4', *places)} || SUBSTR({padded}, 11)"),
        ]
    clock = [
        # A time in another zone than UTC may belong to another day.
        (f"{without(text, ('+00:00',))} LIKE '%:%+%' AND {text} NOT LIKE '%+00' OR {text} LIKE '%:%-%'", "NULL"),
        (f"LENGTH({iso}) = 10", "'00'"),
        (f"SUBSTR({iso}, 13, 1) = ':'", f"'0' || SUBSTR({iso}, 12, 1)"),
        (f"SUBSTR({iso}, 14, 1) = ':'", f"SUBSTR({iso}, 12, 2)"),
    ]
    hours, month_day = f"CAST({hour} AS INTEGER)", f"SUBSTR({day}, 5, 4)"
    year = f"CAST(SUBSTR({day}, 1, 4) AS INTEGER)"
    failure = column.failure("is not a date such as 2024-01-31, in UTC", "BIGINT")
    branches = [
        *listed,
        (_is_blank(column), "NULL"),
        (f"COALESCE(LTRIM({day} || {hour}, {_DIGITS}), '?') <> ''", failure),
        (f"{year} NOT BETWEEN 1000 AND 2999", "NULL"),
        (
            f"{month_day} NOT BETWEEN '0101' AND '1231' OR SUBSTR({day}, 7, 2) NOT BETWEEN '01' AND '31'"
            f"\n        OR {hours} > 23 OR {month_day} IN ('0230', '0231', '0431', '0631', '0931', '1131')"
            f"\n        OR {month_day} = '0229' AND ({year} % 4 > 0 OR {year} % 100 = 0 AND {year} % 400 > 0)",
            failure,
        ),
        (f"{text} LIKE '%am'", f"CAST({day} AS BIGINT) * 100 + {hours} % 12"),
        (f"{text} LIKE '%pm'", f"CAST({day} AS BIGINT) * 100 + {hours} % 12 + 12"),
    ]
    return [
        {dashed: f"CASE WHEN {dashes} LIKE '_-%' THEN '0' ELSE '' END || {dashes}"},
        {padded: case(padding, dashed)},
        {iso: case(layouts, "NULL")},
        {day: f"SUBSTR({iso}, 1, 4) || SUBSTR({iso}, 6, 2) || SUBSTR({iso}, 9, 2)", hour: case(clock, "NULL")},
        {column.alias("value"): case(branches, f"CAST({day} || {hour} AS BIGINT)")},
    ]


def _joined(text: str, *places: str) -> str:
    return " || '-' || ".join(f"SUBSTR({text}, {place})" for place in places)


@dataclass(frozen=True)
class _Rehearsed(SqlColumn):
    """Marks the cells that would stop the query, and goes on."""

    def failure(self, problem: str, kind: str) -> str:
        return sql_text(_UNREAD)


def _mended(
    steps: Callable[[SqlColumn, Branches], list[Step]],
    column: SqlColumn,
    cells: pd.Series,
    literal: Callable[[float], str],
) -> list[Step]:
    """The steps are tried on the file's own cells. Those that the reader takes otherwise are then listed by name.

    Past a number of them, only the misread ones are: the rest stop the query unless the table holds them typed.
    """
    # Cells of each shape come first, so that a rare spelling is tried however long the column is.
    shapes = cells.index.to_series().str.replace(r"\d", "9", regex=True)
    cells = cells.iloc[shapes.groupby(shapes).cumcount().to_numpy().argsort(kind="stable")[:_MOST_TRIED]]
    rehearsed = _Rehearsed("cell", 0, "cells", column.dialect)
    found = _rehearse(rehearsed, steps(rehearsed, []), cells.index.tolist())
    values = pd.to_numeric(found, errors="coerce").to_numpy()
    is_same = (abs(values - cells.to_numpy()) <= 1e-14 * abs(values)) | (found.isna().to_numpy() & cells.isna())
    listed = cells[~is_same]
    if len(listed) > _MOST_LISTED:
        listed = cells[~is_same & (found != _UNREAD).to_numpy()]
    if len(listed) > _MOST_LISTED:
        raise InputError(
            f"SQL cannot read cells of {column.name!r} such as {quoted(listed.index[:2])} as Skewlens does. "
            "Write them plainly in the file, and fit again."
        )
    texts: dict[str, set[str]] = defaultdict(set)
    for text, value in listed.items():
        texts["NULL" if pd.isna(value) else literal(value)] |= lowered(str(text))
    return steps(column, [(f"{column.text} {among(group)}", value) for value, group in texts.items()])


def _rehearse(column: SqlColumn, steps: Sequence[Step], texts: Sequence[str]) -> pd.Series:
    row = chained([column.first_step(), *steps], None)
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE cells ({sql_name(column.name)} TEXT)")
        database.executemany("INSERT INTO cells VALUES (?)", zip(texts))
        rows = database.execute(f"SELECT ({row} SELECT {column.alias('value')} FROM known) FROM cells t")
        return pd.Series([value for (value,) in rows], dtype=object)
