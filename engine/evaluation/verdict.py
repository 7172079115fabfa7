"""Says in plain words whether one model is really ahead of the others."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from ..wording import listing, number
from .comparison import LEAST_UNITS, MEASURES, Estimate, Performance


@dataclass(frozen=True)
class Verdict:
    """`leads` holds the leader's advantage over each other model; above zero is in its favour."""

    leader: str | None
    leads: Mapping[str, Estimate]
    sentence: str


def judge(performances: Mapping[str, Performance], measure: str) -> Verdict:
    """The leader is picked on these same rows, so the intervals allow for every pair that could have been shown."""
    title, higher_is_better, _ = MEASURES[measure]
    values = {name: item.values[measure] for name, item in performances.items() if math.isfinite(item.values[measure])}
    if not values:
        return Verdict(None, {}, f"{title} is undefined for these scores.")
    leader, *others = sorted(values, key=values.__getitem__, reverse=higher_is_better)
    pairs = math.comb(len(values), 2)
    leads = {other: performances[leader].lead_over(performances[other], measure, pairs) for other in others}
    beaten = [name for name, lead in leads.items() if lead.excludes_zero]
    close = [name for name in others if name not in beaten]
    figure = f"{title} {number(values[leader], 3)}"
    if not others:
        sentence = f"{leader} has {figure}. Fit another model to compare it with."
    elif performances[leader].units < LEAST_UNITS:
        sentence = f"Too few to tell: {leader} leads with {figure}, but on fewer than {LEAST_UNITS} independent cases."
    elif not close:
        sentence = f"{leader} is clearly ahead of {listing(beaten, most=4)}, with {figure}."
    else:
        rivals = listing(close, most=4)
        sentence = f"Too close to call: {leader} leads with {figure}, but its lead over {rivals} could be luck."
        if beaten:
            sentence += f" It is clearly ahead of {listing(beaten, most=4)}."
    return Verdict(leader, leads, sentence)
