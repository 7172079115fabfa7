"""What the pictures of the linear model and of the mixture's experts have in common."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from engine.data.dataset import Dataset
from pages.common.text import plain


def introduce(dataset: Dataset) -> None:
    subject = f"the odds of {dataset.positive_name}" if dataset.task == "classification" else dataset.question.target
    st.markdown(plain(f"What each change does to {subject}, with the other columns held still."))


def offer_all(dataset: Dataset, tabulate: Callable[[], pd.DataFrame], note: str) -> None:
    details = st.expander("All coefficients", on_change="rerun", key="all-coefficients")
    if details.open:
        table = tabulate()
        details.dataframe(table, column_config={title: st.column_config.NumberColumn(format="%.4g") for title in table})
        unit = "Log-odds" if dataset.task == "classification" else "Change"
        details.caption(f"{unit} for one unit of each column. An empty cell counts as the column's mean. {note}")
