"""The query is written once, in what SQLite, DuckDB and PostgreSQL have in common. sqlglot gives the others."""

import re
from dataclasses import dataclass
from typing import Any

from ...data.spelling import quoted
from ...errors import InputError
from ...models.rules import sql_text


@dataclass(frozen=True)
class Dialect:
    """`key` is sqlglot's name for it. Where `excludes`, `SELECT *` can leave columns out."""

    key: str
    title: str
    excludes: bool = False

    def failure(self, problem: str, cell: str) -> str:
        """A whole number whose evaluation stops the query. It names the cell, so that no planner evaluates it early."""
        message = f"{sql_text(f'Skewlens: {problem}: ')} || COALESCE({cell}, 'NULL')"
        if self.key == "sqlite":
            return f"JSON_ARRAY_LENGTH('[]', {message})"
        # Most databases refuse the cast and quote the message. Those that make 0 of it refuse the overflow.
        return f"ABS(CAST({message} AS BIGINT) - 9223372036854775807 - 1)"

    def translate(self, query: str) -> str:
        if self.key in ("standard", "sqlite", "duckdb", "postgres"):
            return query
        import sqlglot

        tree = sqlglot.parse_one(query, read="duckdb")
        if self.key == "mysql":
            _adapt_to_mysql(tree)
        return f"{tree.sql(self.key, pretty=True, unsupported_level=sqlglot.ErrorLevel.RAISE)};\n"


DIALECTS = {
    dialect.key: dialect
    for dialect in (
        Dialect("standard", "SQLite, DuckDB and PostgreSQL alike"),
        Dialect("sqlite", "SQLite"),
        Dialect("duckdb", "DuckDB", excludes=True),
        Dialect("postgres", "PostgreSQL"),
        Dialect("mysql", "MySQL"),
        Dialect("snowflake", "Snowflake", excludes=True),
        Dialect("bigquery", "BigQuery", excludes=True),
    )
}


def dialect_named(name: str) -> Dialect:
    key = name.lower().replace("postgresql", "postgres")
    if key not in DIALECTS:
        raise InputError(f"There is no SQL dialect named {name!r}; choose {quoted(DIALECTS, 'or', len(DIALECTS))}.")
    return DIALECTS[key]


def _adapt_to_mysql(tree: Any) -> None:
    """MySQL compares text without its accents, and its TRIM takes a word where the others take a set of characters."""
    from sqlglot import exp

    for lower in list(tree.find_all(exp.Lower)):
        lower.replace(exp.Collate(this=lower.copy(), expression=exp.var("utf8mb4_bin")))
    for trim in reversed(list(tree.find_all(exp.Trim))):
        if trim.expression:
            run = f"[{re.escape(trim.expression.name)}]+"
            pattern = f"^{run}" if trim.args["position"] == "LEADING" else f"{run}$"
            trim.replace(exp.func("REGEXP_REPLACE", trim.this, exp.Literal.string(pattern), exp.Literal.string("")))
