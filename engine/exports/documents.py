"""An analysis's report, and the figures that results.json holds."""

from typing import Any

from ..analysis.state import AnalysisState
from ..evaluation.summary import summarise
from ..evaluation.thresholds import best_model, chosen_model
from ..views.pictures import PICTURES
from ..views.report import build_report
from ..views.theme import Picture


def report_of(state: AnalysisState) -> str:
    return build_report(state.evaluation, _pictures(state))


def results_of(state: AnalysisState) -> dict[str, Any]:
    dataset = state.basis.require_dataset()
    return summarise(state.evaluation) | {
        "positive": list(dataset.positive),
        "excluded": dict(dataset.excluded),
        "rows": {"training": len(dataset.train), "reserved": len(dataset.reserved), "test": len(dataset.test)},
        "notes": [note.with_flags() for note in state.notes],
        "failed": {name: note.with_flags() for name, note in state.failures.items()},
    }


def _pictures(state: AnalysisState) -> list[Picture]:
    """Those of one model of each kind: the one in use, or else the best of that kind."""
    evaluation, pictures = state.evaluation, []
    chosen = chosen_model(evaluation)
    for kind, entry in PICTURES.items():
        alike = [evaluation.model(result.name) for result in state.results if result.variant.model == kind]
        if entry.draw is not None and alike:
            result = state.result((chosen if chosen in alike else best_model(evaluation, alike)).name)
            pictures += entry.draw(result, state.threshold(result))
    return pictures
