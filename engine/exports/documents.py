"""An analysis's report, and the figures that results.json holds."""

from typing import Any

import numpy as np

from ..analysis.row_card import RowCard, reported_cards
from ..analysis.state import AnalysisState
from ..evaluation.summary import summarise
from ..evaluation.thresholds import best_model, chosen_model
from ..inspection.inspector import Inspector
from ..progress import Monitor
from ..training.result import Result
from ..views.influence import importance_figure
from ..views.pictures import PICTURES, scenes_of
from ..views.report import build_report
from ..views.report.sections import Section
from ..views.row import reasons_figure
from ..views.theme import Picture
from ..wording import listing
from .checks import new_rows_sections

MOST_SHUFFLED = 200


def report_of(state: AnalysisState) -> str:
    sections = [*sections_of(state), *map(_row_section, reported_cards(state))]
    return build_report(state.evaluation, sections, scenes_of(_one_of_each_kind(state)))


def sections_of(state: AnalysisState) -> list[Section]:
    """Those that need more than scores."""
    sections = [_columns_that_matter(state), Section("What the models learned", pictures=_pictures(state))]
    return new_rows_sections(state) + [
        section for section in sections if section and (section.answer or section.pictures)
    ]


def results_of(state: AnalysisState) -> dict[str, Any]:
    dataset = state.basis.require_dataset()
    return summarise(state.evaluation) | {
        "positive": list(dataset.positive),
        "excluded": dict(dataset.excluded),
        "rows": {"training": len(dataset.train), "reserved": len(dataset.reserved), "test": len(dataset.test)},
        "notes": [note.with_flags() for note in state.notes],
        "failed": {name: note.with_flags() for name, note in state.failures.items()},
    }


def _columns_that_matter(state: AnalysisState) -> Section | None:
    if (result := state.result()).model is None:
        return None
    inspector = Inspector(result)
    if len(inspector.features) > MOST_SHUFFLED:
        answer = (
            f"Shuffling each of {len(inspector.features):,} columns takes a while, so it is left to the Explain page."
        )
        return Section("The columns that matter", answer)
    importance = inspector.importance(Monitor())
    leading = [
        inspector.features[column].name for column in np.argsort(-importance.mean)[:3] if importance.mean[column] > 0
    ]
    answer = (
        f"{result.name} leans most on {listing(leading)}." if leading else f"No column matters much to {result.name}."
    )
    caption = f"{result.name}: how much worse it does when one column is shuffled"
    return Section(
        "The columns that matter", answer, pictures=[Picture(caption, importance_figure(inspector, importance))]
    )


def _row_section(card: RowCard) -> Section:
    explanation, title = card.explanation, card.row.title
    assert explanation is not None
    words = [card.headline, explanation.sentence, *([explanation.path.sentence] if explanation.path else [])]
    figure = reasons_figure(explanation, card.threshold, card.result.colour)
    caption = f"What moved its score under {card.result.name}. This describes the model, not a cause"
    return Section(title, " ".join(words), card.scores, [Picture(caption, figure)])


def _pictures(state: AnalysisState) -> list[Picture]:
    drawn = ((result, PICTURES[result.variant.model].draw) for result in _one_of_each_kind(state))
    return [picture for result, draw in drawn if draw for picture in draw(result, state.threshold(result))]


def _one_of_each_kind(state: AnalysisState) -> list[Result]:
    """Of the kinds that have pictures: the model in use, or else the best of its kind."""
    evaluation, results = state.evaluation, []
    chosen = chosen_model(evaluation)
    for kind in PICTURES:
        if alike := [evaluation.model(result.name) for result in state.results if result.variant.model == kind]:
            results.append(state.result((chosen if chosen in alike else best_model(evaluation, alike)).name))
    return results
