"""How a threshold treats each group of people, against a reference group."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from ..wording import number, percent
from .comparison import measure_performance
from .counts import CELLS, Amount, ratio
from .decisions import Segmenting
from .design import TAIL, Z
from .evaluation import Candidate, Evaluation
from .figures import Estimate
from .scored import Scored
from .segments import Segments, by_segment, divide

COMPARED = ("alert_rate", "recall", "fpr")

# A figure and the ends of its interval, each with an entry for every segment.
Ranged = tuple[Amount, Amount, Amount]


def gap_between(mine: Ranged, theirs: Ranged) -> Ranged:
    """Newcombe's interval for the difference of two independent shares, from the interval of each."""
    (share, low, high), (other, other_low, other_high) = mine, theirs
    gap = share - other
    return gap, gap - np.hypot(share - low, other_high - other), gap + np.hypot(high - share, other - other_low)


def ratio_between(mine: Ranged, theirs: Ranged) -> Ranged:
    """Its counterpart for a ratio: every factor at which that interval for `mine - factor * theirs` holds 0."""

    def least(top: Ranged, bottom: Ranged) -> Amount:
        both = top[0] * bottom[0]
        below, above = top[1] * (2 * top[0] - top[1]), bottom[2] * (2 * bottom[0] - bottom[2])
        return np.where(top[0] == 0, 0, ratio(below, both + np.sqrt(np.maximum(both**2 - below * above, 0))))

    value = ratio(mine[0], theirs[0])
    return value, np.where(np.isnan(value), np.nan, least(mine, theirs)), ratio(1, least(theirs, mine))


@dataclass(frozen=True, eq=False)
class Disparity:
    """The `segments` of a `column`, the position of the one that the others are set against, and each one's ROC AUC."""

    column: str
    segments: Segments
    reference: int
    roc_auc: list[Estimate]

    def rate(self, name: str) -> Ranged:
        return getattr(self.segments.counts, name), *self.segments.intervals[name]

    def against(self, name: str, *, as_ratio: bool = False) -> Ranged:
        """A rate's gap or ratio to the reference group's. NaN for that group itself."""
        rate, is_other = self.rate(name), np.arange(len(self.roc_auc)) != self.reference
        value, low, high = (each[self.reference] for each in rate)
        found = (ratio_between if as_ratio else gap_between)(rate, (value, low, high))
        value, low, high = (np.where(is_other, each, np.nan) for each in found)
        return value, low, high

    def clearest(self, name: str) -> int | None:
        """The segment whose gap is surely largest, if any is more than luck among so many gaps (Bonferroni)."""
        gap, low, high = self.against(name)
        widening = -ndtri(TAIL / (len(COMPARED) * max(len(gap) - 1, 1))) / Z
        at_least = np.nan_to_num(np.abs(gap) - widening * np.where(gap > 0, gap - low, high - gap))
        return int(at_least.argmax()) if at_least.max() > 0 else None

    @property
    def sentence(self) -> str:
        names, reference = self.segments.names, self.segments.names[self.reference]
        if len(names) == 1:
            return f"All these rows have {self.column} {reference}, so there is nothing to compare."
        flagged, caught, alarmed = map(self.clearest, COMPARED)

        def shares(name: str, segment: int) -> tuple[str, str]:
            return percent(self.rate(name)[0][segment]), percent(self.rate(name)[0][self.reference])

        said = [f"By {self.column}, no group is flagged clearly more or less often than {reference}."]
        if flagged is not None:
            (mine, theirs), rates = shares("alert_rate", flagged), self.rate("alert_rate")[0]
            times, low, high = (each[flagged] for each in self.against("alert_rate", as_ratio=True))
            factor = f": {number(times, 2)} times as often ({number(low, 2)} to {number(high, 2)})"
            spared = f"{percent(1 - rates[flagged])} against {percent(1 - rates[self.reference])} are not flagged."
            opening = f"Where {self.column} is {names[flagged]}, {mine} are flagged, against {theirs} for {reference}"
            said = [f"{opening}{factor if np.isfinite(high) else ''}. So {spared}"]
        for name, segment, what in (
            ("recall", caught, "positives are caught"),
            ("fpr", alarmed, "negatives are flagged"),
        ):
            if segment is not None:
                mine, theirs = shares(name, segment)
                said.append(f"For {names[segment]}, {mine} of {what}, against {theirs}.")
        if caught is None and alarmed is None:
            said.append("These rows show no clear gap in positives caught or negatives flagged.")
        return " ".join(said)

    def numbers(self) -> pd.DataFrame:
        """For export."""
        names, counts = self.segments.names, self.segments.counts
        columns = {"segment": names, "is_reference": np.arange(len(names)) == self.reference, "rows": counts.total}
        columns |= {cell: getattr(counts, cell) for cell in CELLS}
        figures = {name: self.rate(name) for name in (*COMPARED, "precision")}
        figures["alert_rate_ratio"] = self.against("alert_rate", as_ratio=True)
        figures |= {f"{name}_gap": self.against(name) for name in COMPARED}
        areas = np.transpose(self.roc_auc)
        figures["roc_auc"] = areas[0], areas[1], areas[2]
        for name, (value, low, high) in figures.items():
            columns |= {name: value, f"{name}_low": low, f"{name}_high": high}
        return pd.DataFrame(columns)


def disparity_of(evaluation: Evaluation, model: Candidate, part: str, threshold: float, asked: Segmenting) -> Disparity:
    """Unless another is asked for, the largest segment is the reference."""

    def rows() -> tuple[Scored, pd.Series]:
        return evaluation.scored(model, part), evaluation.sets[part].column(asked.column, model.key)

    def areas() -> list[Estimate]:
        scored, column = rows()
        segment_of, names = divide(column, asked.edges)
        return [_roc_auc(scored.take(segment_of == segment)) for segment in range(len(names))]

    def count() -> Segments:
        scored, column = rows()
        return by_segment(scored, threshold, column, asked.edges)

    segments = evaluation.remember(model, part, ("segments", asked.column, asked.edges, threshold), count)
    names, largest = segments.names, int(np.argmax(segments.counts.total))
    reference = names.index(asked.reference) if asked.reference in names else largest
    roc_auc = evaluation.remember(model, part, ("segments' areas", asked.column, asked.edges), areas)
    return Disparity(asked.column, segments, reference, roc_auc)


def _roc_auc(scored: Scored) -> Estimate:
    if np.isnan(scored.counts().roc_auc):
        return Estimate(np.nan, np.nan, np.nan)
    return measure_performance(scored, "classification").estimate("roc_auc")
