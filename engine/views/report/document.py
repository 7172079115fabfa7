"""Puts the report's words, scripts and data into one file."""

import gzip
import json
from base64 import b64encode
from functools import cache
from pathlib import Path

import plotly.graph_objects as go
from jinja2 import Environment, StrictUndefined, Template

from ...analysis.state import Analysis
from ...analysis.tables import leaderboard, performances
from ...analysis.thresholds import best_result, chosen_result, threshold_of
from ...evaluation.comparison import TASK_MEASURES
from ...evaluation.verdict import judge
from .. import prim, regression, tree
from ..explorer import assets
from ..explorer.payload import report_payload
from ..theme import PLOTLY_CONFIG
from .decision import describe_decision
from .method import describe_method

_HERE = Path(__file__).parent
_PICTURED_MODELS = {"tree": tree.report_figures, "prim": prim.report_figures}


def build_report(analysis: Analysis) -> str:
    """The whole HTML file. It holds test scores and aggregates, and none of the table's rows."""
    chosen, figures = chosen_result(analysis), _figures(analysis)
    payload = report_payload(analysis) if chosen.dataset.task == "classification" else None
    packed = {name: gzip.compress(pack(), 1, mtime=0) for name, pack in payload.scores.items()} if payload else {}
    verdict = judge(performances(analysis, "test"), TASK_MEASURES[chosen.dataset.task][0])
    return _template().render(
        title=analysis.title,
        chosen=chosen.name,
        decision=describe_decision(analysis),
        verdict=verdict.sentence,
        is_leader=verdict.leader in (None, chosen.name),
        leaderboard=leaderboard(analysis, "test"),
        captions=[caption for caption, _ in figures],
        method=describe_method(analysis),
        data={
            "explorer": payload and payload.data,
            "scores": {name: b64encode(scores).decode() for name, scores in packed.items()},
            "figures": [json.loads(figure.to_json()) for _, figure in figures],
            "plotlyConfig": PLOTLY_CONFIG,
        },
        styles=assets.styles() + (_HERE / "report.css").read_text(encoding="utf-8"),
        plotly=assets.PLOTLY_BUNDLE.read_text(encoding="utf-8"),
        modules=_import_map(),
    )


def _figures(analysis: Analysis) -> list[tuple[str, go.Figure]]:
    """The pictures of one tree and one set of boxes: the chosen model's, or else the best of their kind."""
    chosen, results = chosen_result(analysis), analysis.results()
    dataset = chosen.dataset
    is_regression = dataset.task == "regression"
    figures = regression.report_figures(results, dataset) if is_regression else []
    for kind, pictures in _PICTURED_MODELS.items():
        if alike := [result for result in results if result.variant.model == kind]:
            result = chosen if chosen.variant.model == kind else best_result(alike)
            threshold = None if is_regression else threshold_of(analysis, result).value
            figures += pictures(result, dataset, threshold)
    return figures


@cache
def _template() -> Template:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string((_HERE / "report.html.jinja").read_text(encoding="utf-8"))


def _import_map() -> dict[str, str]:
    """The dashboard's own modules as data addresses. Those have no folder, so relative imports become named ones."""
    imports = {}
    for name, path in {**assets.modules(), "report.js": _HERE / "report.js"}.items():
        source = path.read_bytes().replace(b'from "./', b'from "skewlens/')
        imports[f"skewlens/{name}"] = f"data:text/javascript;charset=utf-8;base64,{b64encode(source).decode()}"
    return imports
