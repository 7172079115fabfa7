"""One column of a database table. Whatever its type there, it is first made trimmed, lower-case text."""

import re
import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...models.rules import sql_name, sql_text
from .dialects import Dialect

# A query works in steps. Each adds columns, by name, that the later ones can use.
Step = dict[str, str]

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


@dataclass(frozen=True)
class SqlColumn:
    """`relation` is the table's quoted name. `position` keeps this column's working names apart from the others'."""

    name: str
    position: int
    relation: str
    dialect: Dialect

    def alias(self, role: str) -> str:
        stem = re.sub(r"[^a-z0-9]+", "_", self.name.lower()).strip("_")[:24]
        return f"c{self.position}_{stem}_{role}"

    @property
    def text(self) -> str:
        return self.alias("text")

    def first_step(self) -> Step:
        return {self.alias("cell"): self._cell("t"), self.text: self._text("t")}

    def failure(self, problem: str, kind: str) -> str:
        return f"CAST({self.dialect.failure(f'{self.name} {problem}', self.text)} AS {kind})"

    def any_row(self, test: str) -> str:
        """Whether the text of any of the table's cells passes a test such as `LIKE '%,%'`."""
        return f"EXISTS (SELECT 1 FROM {self.relation} u WHERE {self._text('u')} {test})"

    def _cell(self, table: str) -> str:
        # SQLite takes an unqualified name that is no column for a piece of text.
        return f"{table}.{sql_name(self.name)}"

    def _text(self, table: str) -> str:
        return f"LOWER(TRIM(CAST({self._cell(table)} AS TEXT)))"


def lowered(cell: str) -> set[str]:
    """What `SqlColumn.text` may make of a cell: SQLite lowers only the letters A to Z."""
    return {cell.strip(" ").translate(_ASCII_LOWER), cell.strip(" ").lower()}


def among(texts: Iterable[str]) -> str:
    return f"IN ({', '.join(map(sql_text, sorted(texts)))})"


def without(text: str, pieces: Iterable[str]) -> str:
    for piece in pieces:
        text = f"REPLACE({text}, {sql_text(piece)}, '')"
    return text


def case(branches: Sequence[tuple[str, str]], otherwise: str) -> str:
    lines = "".join(f"\n      WHEN {test} THEN {value}" for test, value in branches)
    return f"CASE{lines}\n      ELSE {otherwise} END" if branches else otherwise


def chained(steps: Sequence[Step], source: str | None) -> str:
    """A WITH clause that ends in `known`. Without a `source` to select from, it works on the outer query's row `t`."""
    parts, earlier = [], source
    for position, step in enumerate(steps, start=1):
        name = "known" if position == len(steps) else f"step_{position}"
        columns = ["*"] * (earlier is not None) + [f"{value} AS {alias}" for alias, value in step.items()]
        # On one row, DISTINCT only keeps a planner from pasting each step into every use of it, which multiplies.
        opening = "SELECT" if source else "SELECT DISTINCT"
        ending = f"\n    FROM {earlier}" if earlier else ""
        parts.append(f"  {name} AS ({opening}\n    " + ",\n    ".join(columns) + f"{ending})")
        earlier = name
    return "WITH\n" + ",\n".join(parts)
