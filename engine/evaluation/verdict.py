"""Says in plain words whether one model is really ahead of the others."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from ..wording import listing
from .comparison import LEAST_UNITS, Estimate, Performance


@dataclass(frozen=True)
class Verdict:
    """`leads` holds the leader's advantage over each other model; above zero is in its favour.

    Of models that tie for the lead, the `leader` is the one given first.
    """

    leader: str | None
    leads: Mapping[str, Estimate]
    sentence: str
    awaits_unseen_rows: bool = False


def judge(performances: Mapping[str, Performance], measure: str) -> Verdict:
    """The leader is picked on these same rows, so the intervals allow for every pair that could have been shown."""
    if not performances:
        return Verdict(None, {}, "There is no model to judge.")
    by = next(iter(performances.values())).measures[measure]
    values = {name: item.values[measure] for name, item in performances.items() if math.isfinite(item.values[measure])}
    if not values:
        return Verdict(None, {}, f"{by.title} is undefined for these scores.")
    leader, *others = sorted(values, key=values.__getitem__, reverse=by.higher_is_better)
    pairs = math.comb(len(values), 2)
    leads = {other: performances[leader].lead_over(performances[other], measure, pairs) for other in others}
    tied = [name for name in others if math.isclose(values[name], values[leader], rel_tol=1e-12)]
    beaten = [name for name, lead in leads.items() if lead.low > 0]
    close = [name for name in others if name not in beaten + tied]
    figure = by.said(values[leader])
    rivals, behind = listing(close, most=4), listing(beaten, most=4)
    if not others:
        more = "Fit another model to compare it with." if len(performances) == 1 else "It is undefined for the others."
        sentence = f"{leader} has {figure}. {more}"
    elif tied:
        sentence = f"{listing([leader, *tied], most=4)} are tied, with {figure}."
        sentence += f" Their lead over {rivals} could be luck." * bool(close)
        sentence += f" {leader} is clearly ahead of {behind}." * bool(beaten)
    elif performances[leader].units < LEAST_UNITS:
        sentence = f"Too few to tell: {leader} leads with {figure}, but on fewer than {LEAST_UNITS} independent cases."
    elif not close:
        sentence = f"{leader} is clearly ahead of {behind}, with {figure}."
    else:
        sentence = f"Too close to call: {leader} leads with {figure}, but its lead over {rivals} could be luck."
        sentence += f" It is clearly ahead of {behind}." * bool(beaten)
    return Verdict(leader, leads, sentence)
