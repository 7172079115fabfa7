"""Words for what a step in one input does, in a model that multiplies columns by weights."""

import math

import numpy as np

from ..inspection.inspector import Inspector
from ..models.design import NUMBER, Design
from ..models.schema import Schema
from ..types import Floats
from ..wording import number, shorten_apart


def round_steps(design: Design) -> Floats:
    """For each input, a round step of about one spread in its own units. An indicator goes from 0 to 1."""
    return np.where(design.level == NUMBER, [_round_step(scale) for scale in design.scale], 1.0)


def step_names(design: Design, schema: Schema, room: int = 60) -> list[str]:
    """Such as 'age up by 10' or 'region is North'."""
    return [
        name + (f" up by {number(step)}" if level == NUMBER else "")
        for name, level, step in zip(
            shorten_apart(design.names(schema), room), design.level, round_steps(design), strict=True
        )
    ]


def input_spreads(design: Design, inspector: Inspector) -> Floats:
    """How much each input varies among the rows, without which a rare level's weight would seem to matter most."""
    return design.apply(inspector.everyday_X).std(axis=0)


def effect_text(value: float, as_odds: bool) -> str:
    """A change in log-odds as a factor on the odds, or else a change in the prediction. A dash is no effect."""
    if not as_odds:
        return f"{'+' if value > 0 else '−'}{number(abs(value), 2)}" if value else "–"
    if abs(value) > np.log(1000):
        return "× over 1,000" if value > 0 else "× under 0.001"
    shown = number(np.exp(value), 3 if 0 < value < 0.1 else 2)
    return "–" if shown == "1" else f"× {shown}"


def _round_step(spread: float) -> float:
    """The nearest of 1, 2, 5, 10, 20 and so on."""
    power = 10.0 ** math.floor(math.log10(spread))
    return min((1, 2, 5, 10), key=lambda digit: abs(math.log(digit * power / spread))) * power
