"""The Skewlens dashboard: `streamlit run app.py`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from pages.common import one_engine  # noqa: F401

# isort: split
from engine.exports.figures import subtitle
from engine.models.registry import DASHBOARD_MODELS, MAIN_MODELS
from engine.native_threads import one_native_thread
from engine.training.background import explain_failure
from engine.training.warm_up import warm_up_soon
from pages.common import charts, explorer, figure_files, hosts, session
from pages.common.text import plain

PAGES = {
    "data": ":material/table:",
    "models": ":material/tune:",
    "thresholds": ":material/linear_scale:",
    "compare": ":material/leaderboard:",
    "explain": ":material/account_tree:",
    "new_rows": ":material/upload_file:",
    "share": ":material/ios_share:",
}


def main() -> None:
    st.set_page_config(page_title="Skewlens", page_icon=session.LOGO_MARK, layout="wide")
    pages = [
        st.Page(
            f"pages/{name}.py",
            title=name.replace("_", " ").capitalize(),
            icon=icon,
            url_path=name.replace("_", "-"),
            default=name == "data",
        )
        for name, icon in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    session.begin()
    with st.container(key="scripts"):
        figure_files.watch_charts()
    charts.are_about(subtitle(analysis.state) if (analysis := session.current()) else "")
    with one_native_thread():
        page.run()
    # Once the page is drawn, and the models that few begin with only when no fit would be slowed.
    warm_up_soon(*DASHBOARD_MODELS)
    if (analysis := session.current()) and analysis.results() and not analysis.running():
        warm_up_soon(*MAIN_MODELS)


def show_failure(error: Exception) -> bool:
    """One sentence in place of a traceback."""
    st.error(plain(explain_failure(error)))
    return True


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    yield
    session.library().close()


app = st.App(main, lifespan=lifespan, routes=explorer.ROUTES, middleware=hosts.MIDDLEWARE, on_script_error=show_failure)
