"""What the browser is given to make figure files from, and the zip of what it makes."""

import io
import json
import zipfile
from base64 import b64decode
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from ..analysis.state import AnalysisState
from ..evaluation.thresholds import chosen_model
from ..training.result import Result
from ..views.explorer.payload import offline_data
from ..views.report.headline import describe_decision
from ..views.report.sections import score_sections
from ..views.theme import Picture
from ..wording import exact
from .documents import sections_of


def all_figures(state: AnalysisState) -> dict[str, Any]:
    """The explorer's figures are made from its own data, so they are the ones on the page."""
    evaluation = state.evaluation
    headline, sections = describe_decision(evaluation), score_sections(evaluation, chosen_model(evaluation))
    pictures = [picture for section in (*sections, *sections_of(state)) for picture in section.pictures]
    facts = " ".join(f"{fact.name}: {fact.figure} ({fact.detail})." for fact in headline.facts)
    return offline_data(evaluation) | {
        "summary": {"title": headline.title, "text": f"{state.title}. {headline.summary} {facts}"},
        "figures": [as_figure(picture, subtitle(state, _pictured(state, picture))) for picture in pictures],
    }


def as_figure(picture: Picture, subtitle: str) -> dict[str, Any]:
    return {"title": picture.caption, "subtitle": subtitle, **json.loads(picture.figure.to_json())}


def subtitle(state: AnalysisState, result: Result | None = None, part: str | None = None) -> str:
    """What a figure needs to stand alone: the table, the rows, and a model's threshold."""
    sentences = [f"{state.title}: {len(state.basis.table.frame):,} {state.unit}."]
    if state.results:
        rows = state.evaluation.sets[part] if part else state.evaluation.judged
        sentences.append(f"Judged on {rows.counted}.")
    if result is not None and (threshold := state.threshold(result)) is not None:
        sentences.append(f"{result.name} flags scores above {exact(threshold)}.")
    return " ".join(sentences)


def to_zip(files: Mapping[str, str]) -> bytes:
    """`files` holds each one's content as a data address."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, address in files.items():
            archive.writestr(PurePath(name).name, b64decode(address.partition(",")[2]))
    return buffer.getvalue()


def _pictured(state: AnalysisState, picture: Picture) -> Result | None:
    """A model's picture has its name at the head of the caption."""
    return next((result for result in state.results if picture.caption.startswith(f"{result.name}: ")), None)
