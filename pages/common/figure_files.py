"""Figures as SVG and PNG files. The browser draws them, so the server needs no renderer."""

import secrets
from collections.abc import Callable

import streamlit as st

from engine.analysis.state import AnalysisState
from engine.exports import figures
from engine.views.explorer import assets

from . import session
from .explorer_routes import script_address

_IMPORT = f'import(new URL("{script_address("figure_files.js")}", location.href))'
_LOADER = f"""
export default async function (component) {{
  (await {_IMPORT}).render(component);
}}
"""
_maker = st.components.v2.component("skewlens_figures", js=_LOADER)
_WATCHER = f"""
window.skewlensCharts ??= ({{ target }}) => {{
  const frame = target.closest?.('[data-testid="stPlotlyChart"]');
  if (frame) {_IMPORT}.then((module) => module.offerChart(frame), console.warn);
}};
document.addEventListener("pointerover", window.skewlensCharts);
"""
_STYLES = (assets.STATIC / "saving.css").read_text(encoding="utf-8")


def watch_charts() -> None:
    """Gives each chart its buttons to save, when it is first pointed at."""
    st.html(f"<style>{_STYLES}</style><script>{_WATCHER}</script>", unsafe_allow_javascript=True)


def offer_all(state: AnalysisState, offer_zip: Callable[[bytes], None]) -> None:
    """The zip is of the state that the page showed when it was asked for, and is offered for as long as that stands."""
    job: dict[str, object] = session.kept("figure-files", dict)
    if job.get("state") is not state:
        job.clear()
    if isinstance(made := job.get("zip"), bytes):
        offer_zip(made)
        return
    tip = "Every figure as SVG and PNG, and one 16:9 summary for a slide."
    if st.button("Make the figures", help=tip, icon=":material/image:", disabled=bool(job)):
        with st.spinner("Gathering the figures"):
            job |= {"state": state, "order": figures.all_figures(state) | {"id": secrets.token_hex()}}
    if job:
        st.caption("Drawing…", width="content")
        if files := _maker(key="figure-maker", data=job["order"], on_files_change=lambda: None, width="content").files:
            job["zip"] = figures.to_zip(files)
            st.rerun()
