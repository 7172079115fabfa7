"""A fitted mixture of experts, read out on its training rows in the user's names and units."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..inspection.influence import level_order
from ..models.design import MISSING, NUMBER, Design
from ..models.hme import HMEClassifier, HMERegressor
from ..models.hme.mixture import Mixture
from ..models.rows import Sample
from ..models.schema import Schema
from ..models.standardised import search_sample
from ..training.result import Result
from ..types import Floats, Ints
from ..wording import listing, number, percent, shorten
from .effects import round_steps, step_names

MOST_REASONS = 3
# A column is named as a reason for a branch if its sway is at least this share of the strongest column's.
LEAST_SWAY = 0.3


@dataclass(frozen=True, eq=False)
class HMESummary:
    """By node: its `shares` of the rows, their mean `outcomes`, and the `reasons` for which a row goes there.

    By input: its `names`, its `spreads` over the rows, round `steps` in its own units, and `step_names`.
    """

    mixture: Mixture
    design: Design
    outcome_name: str
    is_classification: bool
    target_scaling: tuple[float, float]
    shares: Floats
    outcomes: Floats
    reasons: list[list[str]]
    names: list[str]
    spreads: Floats
    steps: Floats
    step_names: list[str]

    @classmethod
    def of(cls, result: Result) -> "HMESummary":
        model, dataset, fitted = result.model, result.dataset, result.fitted_rows
        assert isinstance(model, HMEClassifier | HMERegressor)
        classes = dataset.task == "classification"
        everything = Sample(np.empty(0), fitted, dataset.y[fitted], np.ones(len(fitted)))
        drawn = search_sample(everything, classes, np.random.default_rng(0))
        X, design, mixture = model.encode(dataset.X.iloc[drawn.index]), model.design_, model.mixture_
        reach = mixture.reach(design.compact(X)) * drawn.weight / drawn.weight.sum()
        shares, inputs = reach.sum(axis=1), design.apply(X, np.float32)
        wording = _Wording(design, model.schema_, X, inputs)
        return cls(
            mixture,
            design,
            dataset.positive_name if classes else dataset.question.target,
            classes,
            (model.target_centre_, model.target_scale_),
            shares,
            reach @ drawn.y / np.maximum(shares, 1e-300),
            [wording.reasons(mixture, node, reach) if node else [] for node in range(len(shares))],
            design.names(model.schema_),
            inputs.std(axis=0),
            round_steps(design),
            step_names(design, model.schema_),
        )

    @property
    def experts(self) -> Ints:
        """Positions in `mixture.experts`, in the order in which they are drawn and numbered."""
        topology = self.mixture.topology
        return np.searchsorted(topology.experts, [node for node in self.walk() if node in topology.experts])

    def walk(self, node: int = 0) -> list[int]:
        """A node and all below it, depth first."""
        return [node, *(below for child in self.mixture.topology.children(node) for below in self.walk(int(child)))]

    def title(self, node: int) -> str:
        topology = self.mixture.topology
        kind, peers = ("Expert", topology.experts) if node in topology.experts else ("Gate", topology.gates)
        return f"{kind} {[other for other in self.walk() if other in peers].index(node) + 1}"

    def outcome(self, node: int) -> str:
        return percent(self.outcomes[node]) if self.is_classification else number(self.outcomes[node], 3)

    def slopes(self) -> Floats:
        """Experts by inputs: the change in log-odds, or in the target, for one of the column's own units."""
        return self.mixture.experts[self.experts, :-1] / self.design.scale * self.target_scaling[1]

    def gate_columns(self) -> Ints:
        """The columns that the gates use, those with the most sway first."""
        topology = self.mixture.topology
        sway = self.shares[topology.parent.clip(0)] @ np.abs(self.mixture.branches[:, :-1]) * self.spreads
        by_column = np.bincount(self.design.source, sway**2)
        return np.argsort(-by_column, kind="stable")[: np.count_nonzero(by_column)]

    def equations(self) -> pd.DataFrame:
        """Every coefficient in the columns' own units: the experts', then each branch's log-odds against the first."""
        topology, (centre, scale) = self.mixture.topology, self.target_scaling
        lines = {self.title(topology.experts[k]): (self.mixture.experts[k] * scale, centre) for k in self.experts}
        for node in topology.later_branches:
            first = topology.children(topology.parent[node])[0]
            lines[f"{self.title(node)} rather than {self.title(first)}"] = (self.mixture.branches[node], 0.0)
        columns = {}
        for title, (line, shift) in lines.items():
            slopes = line[:-1] / self.design.scale
            columns[title] = np.append(line[-1] + shift - slopes @ self.design.centre, slopes)
        return pd.DataFrame(columns, index=pd.Index(["(intercept)", *self.names], name="Input"))


@dataclass(frozen=True, eq=False)
class _Wording:
    design: Design
    schema: Schema
    X: Floats
    inputs: Floats

    def reasons(self, mixture: Mixture, node: int, reach: Floats) -> list[str]:
        """What most sets this branch apart from its siblings, among the rows that come to their gate."""
        gate = mixture.topology.parent[node]
        siblings = mixture.topology.children(gate)
        contrast = mixture.branches[node] - mixture.branches[siblings[siblings != node]].mean(axis=0)
        used = np.flatnonzero(contrast[:-1])
        if len(used) == 0 or not reach[gate].any():
            return ["the same share of every row"]
        share = reach[gate] / reach[gate].sum()
        means = share @ self.inputs[:, used]
        sway = np.abs(contrast[used]) * np.sqrt(share @ (self.inputs[:, used] - means) ** 2)
        order = np.argsort(-sway, kind="stable")
        named = order[sway[order] >= LEAST_SWAY * sway.max()]
        if len(named) == 1 and len(siblings) == 2 and self.design.level[j := used[named[0]]] == NUMBER:
            even = means[named[0]] - (contrast[-1] + contrast[used] @ means) / contrast[j]
            if self.inputs[:, j].min() < even < self.inputs[:, j].max():
                return [f"{self._column(j)} {'above' if contrast[j] > 0 else 'below'} {self._value(j, even)}"]
        # Levels of one category that lean the same way share a line.
        leanings: dict[tuple[int, bool, bool], list[int]] = {}
        for j in used[named]:
            leanings.setdefault((self.design.source[j], self.design.level[j] == NUMBER, contrast[j] > 0), []).append(j)
        return [self._leaning(inputs, upwards) for (*_, upwards), inputs in leanings.items()][:MOST_REASONS]

    def _leaning(self, inputs: list[int], upwards: bool) -> str:
        name, codes = self._column(inputs[0]), self.design.level[inputs].tolist()
        levels = self.schema.features[self.design.source[inputs[0]]].levels or ()
        if codes == [NUMBER]:
            return f"{'higher' if upwards else 'lower'} {name}"
        if codes == [1] and len(levels) == 2 and not upwards:
            codes, upwards = [0], True
        codes.sort(key=[*level_order(levels), MISSING].index)
        values = ["missing" if code == MISSING else shorten(levels[code], 20) for code in codes]
        return f"{name} is {'' if upwards else 'not '}{listing(values, 'or', 3)}"

    def _column(self, j: int) -> str:
        return self.schema.features[self.design.source[j]].name

    def _value(self, j: int, standard: float) -> str:
        """Back in the column's own units, through the rows themselves, since its tails may be compressed."""
        raw = self.X[:, self.design.source[j]]
        known = ~np.isnan(raw)
        return number(float(np.interp(standard, np.sort(self.inputs[known, j]), np.sort(raw[known]))), 2)
