"""A linear model's coefficients, in the user's own units."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..inspection.inspector import Inspector
from ..models.linear import LinearClassifier, LinearRegressor
from ..training.result import Result
from .effects import effect_text, input_spreads, round_steps, step_names
from .theme import GUIDE, NEGATIVE, POSITIVE, inert, new_figure, row_labels

MOST_INPUTS = 15


def linear_model(result: Result) -> LinearClassifier | LinearRegressor:
    assert isinstance(result.model, LinearClassifier | LinearRegressor)
    return result.model


def effects_figure(result: Result) -> go.Figure:
    """A bar for a round step in each of the inputs that move the scores most."""
    model, as_odds = linear_model(result), result.dataset.task == "classification"
    design = model.design_
    order = np.argsort(-np.abs(model.coef_) * input_spreads(design, Inspector(result)), kind="stable")[:MOST_INPUTS]
    effects, names = (model.coef_ / design.scale * round_steps(design))[order], step_names(design, model.schema_)
    figure = new_figure(height=50 + 28 * len(order), hovermode=False)
    figure.add_bar(
        x=effects,
        orientation="h",
        marker_color=np.where(effects > 0, POSITIVE, NEGATIVE).tolist(),
        text=[effect_text(effect, as_odds) for effect in effects],
        textposition="outside",
        cliponaxis=False,
    )
    low, high = effects.min(initial=0), effects.max(initial=0)
    room = 0.15 * (high - low) or 1.0
    zero = {"zeroline": True, "zerolinecolor": GUIDE, "zerolinewidth": 1}
    figure.update_xaxes(range=[low - room, high + room], showticklabels=False, showgrid=False, fixedrange=True, **zero)
    return figure.update_yaxes(row_labels([inert(names[j]) for j in order]), fixedrange=True)


def equation(result: Result) -> pd.DataFrame:
    """The intercept, and the change for one of each column's own units."""
    model = linear_model(result)
    slopes = model.coef_ / model.design_.scale
    return pd.DataFrame(
        {"Coefficient": np.append(model.intercept_ - slopes @ model.design_.centre, slopes)},
        index=pd.Index(["(intercept)", *model.design_.names(model.schema_)], name="Input"),
    )
