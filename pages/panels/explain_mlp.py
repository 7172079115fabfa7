"""What a network learned: its layers, and how its training went."""

import streamlit as st

from engine.analysis.session import Analysis
from engine.inspection.inspector import Inspector
from engine.models.mlp import MLPClassifier, MLPRegressor
from engine.training.result import Result
from engine.views.effects import input_spreads
from engine.views.mlp import MOST_UNITS, architecture_figure, loss_figure
from engine.wording import count, listing
from pages.common import charts, session, tabs


def show(analysis: Analysis, result: Result, threshold: float | None) -> None:
    model = result.model
    assert isinstance(model, MLPClassifier | MLPRegressor)
    tabs.show({"Layers": _layers, "Loss by epoch": _training}, "mlp-picture", result, model)


def _layers(result: Result, model: MLPClassifier | MLPRegressor) -> None:
    network, dataset = model.network_, result.dataset
    widths = [f"{units:,}" for units in network.sizes[1:]]
    st.markdown(
        f"{count(network.sizes[0], 'input').capitalize()} pass through {count(len(widths), 'hidden layer')} of "
        f"{listing(widths, most=8)} units, with {count(sum(layer.size for layer in network.layers), 'weight')} in all."
    )
    spreads = session.cached(("spreads", result.key), lambda: input_spreads(model.design_, Inspector(result)))
    output = dataset.positive_name if dataset.task == "classification" else dataset.question.target
    figure = architecture_figure(network, model.design_.names(model.schema_), spreads, output)
    charts.show(figure, "The network's layers and their strongest links")
    st.caption(
        f"Each layer shows the {MOST_UNITS} inputs or units that carry the most weight, heaviest first; a thicker "
        "line is a stronger link. For what a column does to the result, see the other views above."
    )


def _training(result: Result, model: MLPClassifier | MLPRegressor) -> None:
    history = model.history_
    ran = f"Training ran for {count(len(history.training), 'epoch')}"
    if len(history.validation) == 0:
        why = "there were too few rows to set any aside" if model.early_stopping else "early stopping is off"
        st.markdown(f"{ran}. The last weights were kept, since {why}.")
    elif history.best_epoch == len(history.training):
        st.markdown(f"{ran} and was still improving. More epochs, set on the Models page, may give a better model.")
    elif history.validation.argmin() + 1 != history.best_epoch:
        st.markdown(
            f"{ran}. The weights of epoch {history.best_epoch:,} were kept: no later dip was clearly more than luck."
        )
    else:
        st.markdown(f"{ran}. The weights of epoch {history.best_epoch:,} did best on unseen rows, and were kept.")
    figure = loss_figure(history, result.colour, result.dataset.task == "classification", model.target_scale_)
    charts.show(figure, "Training and validation loss by epoch")
    if len(history.validation):
        st.caption(
            "An epoch is one pass over the rows. Validation loss is on training rows that were set aside before any "
            "resampling. Once it rises while the training loss falls, the network is learning noise."
        )
