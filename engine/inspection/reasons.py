"""Why a row got its score, in sentences."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..models.rules import DecisionRule, amount_text
from ..models.schema import MOST_LEVELS
from ..models.trees.structure import Tree
from ..progress import Monitor
from ..types import Floats
from ..wording import count, listing
from .explainer import Explainer
from .phrasing import Phrasing, cell_text
from .rule_export import has_rules

# Below this share of a row's largest contribution, a column is rounding, not a reason.
_NEGLIGIBLE = 1e-6


@dataclass(frozen=True)
class Reason:
    """`value` is the row's cell in words. `contribution` is on the scale of the score."""

    column: str
    value: str
    contribution: float

    @property
    def text(self) -> str:
        """'amount is 1,250 (+0.083)'."""
        size = amount_text(abs(self.contribution), digits=2)
        return f"{self.column} is {self.value} ({'-' if self.contribution < 0 else '+'}{size})"


@dataclass(frozen=True)
class RulePath:
    """`steps` are the splits that a row takes from a tree's root, or the limits of its box.
    They name every level, where `sentence` cuts a long list short.

    `place` is the leaf's position among the tree's nodes, or the box's among the model's rules.
    """

    place: int
    steps: tuple[str, ...]
    sentence: str


@dataclass(frozen=True)
class RowExplanation:
    """`reasons` has every column, largest first. Their contributions lead from `typical` to `score`."""

    score: float
    typical: float
    reasons: tuple[Reason, ...]
    path: RulePath | None

    @property
    def sentence(self) -> str:
        score, typical = (amount_text(value, digits=3) for value in (self.score, self.typical))
        sentences = [f"Scores {score}, against {typical} for a typical row."]
        least = 0.1 * abs(self.reasons[0].contribution)
        for verb, sign in (("Raised", 1), ("Lowered", -1)):
            if texts := [reason.text for reason in self.reasons if sign * reason.contribution > least][:2]:
                sentences.append(f"{verb} most because {listing(texts)}.")
        return " ".join(sentences)


def explain_row(explainer: Explainer, row: pd.DataFrame) -> RowExplanation:
    values, X = explainer.contributions(row).to_numpy()[0], explainer.encode(row)
    cells = row[list(explainer.columns)].to_numpy(dtype=object)[0]
    reasons = tuple(_reason(explainer, j, cells[j], values[j]) for j in np.argsort(-abs(values), kind="stable"))
    return RowExplanation(
        float(explainer.score(X)[0]), explainer.background.mean_score, reasons, rule_path(explainer, row)
    )


def reason_columns(
    explainer: Explainer, rows: pd.DataFrame, threshold: float | None, most: int, monitor: Monitor | None = None
) -> pd.DataFrame:
    """`reason_1` onwards: the columns that raised each flagged row's score most. Other cells are empty.

    A numeric target has no threshold, so every row gets the columns that moved it most, either way.
    """
    texts = np.full((len(rows), most), "", dtype=object)
    wanted = np.arange(len(rows))
    if threshold is not None and len(rows):
        wanted = wanted[explainer.score(explainer.encode(rows)) > threshold]
    chosen = rows.iloc[wanted][list(explainer.columns)]
    found = explainer.contributions(chosen, monitor).to_numpy()
    for row, cells, values in zip(wanted, chosen.to_numpy(dtype=object), found, strict=True):
        sizes: Floats = abs(values) if threshold is None else values
        for place, j in enumerate(np.argsort(-sizes, kind="stable")[:most]):
            if sizes[j] > _NEGLIGIBLE * abs(values).max():
                texts[row, place] = _reason(explainer, j, cells[j], values[j]).text
    return pd.DataFrame(texts, rows.index, [f"reason_{place}" for place in range(1, most + 1)], dtype="str")


def rule_path(explainer: Explainer, row: pd.DataFrame) -> RulePath | None:
    """None for a model that is no list of rules."""
    if not has_rules(explainer.result):
        return None
    model, X = explainer.model, explainer.encode(row)
    phrasing = Phrasing(model.schema_, explainer.result.dataset.X)
    if isinstance(tree := getattr(model, "tree_", None), Tree):
        nodes = [int(tree.apply(X)[0])]
        while nodes[-1]:
            nodes.append(int(tree.parent[nodes[-1]]))
        steps = tuple(phrasing.condition(tree.branch(node), MOST_LEVELS, X) for node in reversed(nodes[:-1]))
        limits = [phrasing.condition(condition, met_by=X) for condition in tree.conditions(nodes[0])]
        sentence = f"Reaches the leaf where {' and '.join(limits)}." if limits else "The tree has only one leaf."
        return RulePath(nodes[0], steps, sentence)
    rules: list[DecisionRule] = model.rules()
    place = next(position for position, rule in enumerate(rules) if rule.holds(X)[0])
    steps = tuple(phrasing.condition(condition, MOST_LEVELS, X) for condition in rules[place].conditions)
    limits = [phrasing.condition(condition, met_by=X) for condition in rules[place].conditions]
    if not steps:
        return RulePath(place, (), f"Falls outside the model's {count(place, 'box', 'boxes')}.")
    return RulePath(place, steps, f"Falls in box {place + 1}, where {' and '.join(limits)}.")


def _reason(explainer: Explainer, position: int, cell: Any, contribution: float) -> Reason:
    name = explainer.columns[position]
    return Reason(name, cell_text(explainer.table.column(name), cell), float(contribution))
