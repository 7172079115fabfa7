"""Puts the report's words, scripts and data into one file."""

import html
import json
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...evaluation.evaluation import Evaluation
from ...evaluation.ranking import verdict_of
from ...evaluation.tables import leaderboard
from ...evaluation.thresholds import chosen_model
from ..explorer import assets
from ..explorer.payload import offline_data
from ..explorer.scenes import Scene, holding_scenes
from ..theme import PLOTLY_CONFIG
from .headline import describe_decision
from .method import describe_method
from .sections import Section, score_sections

_HERE = Path(__file__).parent


def build_report(evaluation: Evaluation, sections: Sequence[Section] = (), scenes: Sequence[Scene] = ()) -> str:
    """The whole HTML file. It holds the judging rows' scores and aggregates, and none of the table's rows."""
    chosen, part = chosen_model(evaluation), evaluation.roles.judging
    verdict = verdict_of(evaluation, part)
    sections = [*score_sections(evaluation, chosen), *sections]
    return render_page(
        "report.html.jinja",
        evaluation,
        sections,
        scenes,
        chosen=chosen.name,
        verdict=verdict.sentence,
        is_leader=verdict.leader in (None, chosen.name),
        leaderboard=leaderboard(evaluation, part),
        method=describe_method(evaluation),
    )


def build_inline(evaluation: Evaluation) -> str:
    """The explorer alone, for a notebook. Its frame keeps it apart from the notebook's page and from other cells."""
    sections = score_sections(evaluation, chosen_model(evaluation)) if evaluation.task == "regression" else []
    page = render_page("inline.html.jinja", evaluation, sections)
    title = html.escape(f"Skewlens: {evaluation.subject.title}")
    frame = 'width="100%" height="900" style="border:0" allow="fullscreen"'
    return f'<iframe title="{title}" {frame} srcdoc="{html.escape(page)}"></iframe>'


def render_page(
    template: str, evaluation: Evaluation, sections: Sequence[Section], scenes: Sequence[Scene] = (), **words: Any
) -> str:
    return (
        _templates()
        .get_template(template)
        .render(
            title=evaluation.subject.title,
            decision=describe_decision(evaluation),
            sections=sections,
            data={
                **holding_scenes(offline_data(evaluation), scenes),
                "figures": [json.loads(picture.figure.to_json()) for each in sections for picture in each.pictures],
                "plotlyConfig": PLOTLY_CONFIG,
            },
            styles=assets.styles() + (_HERE / "report.css").read_text(encoding="utf-8"),
            plotly=assets.PLOTLY_BUNDLE.read_text(encoding="utf-8"),
            modules=_import_map(),
            **words,
        )
    )


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(_HERE)
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def _import_map() -> dict[str, str]:
    """The dashboard's own modules as data addresses. Those have no folder, so relative imports become named ones."""
    imports = {}
    for name, path in {**assets.modules(), "report.js": _HERE / "report.js"}.items():
        source = path.read_bytes().replace(b'from "./', b'from "skewlens/')
        imports[f"skewlens/{name}"] = f"data:text/javascript;charset=utf-8;base64,{b64encode(source).decode()}"
    return imports
