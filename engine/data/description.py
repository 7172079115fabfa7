"""How a dataset's rows were divided, in words for a report."""

from ..wording import count
from .dataset import Dataset, Question


def describe_split(dataset: Dataset) -> str:
    question = dataset.question
    if dataset.is_cross_validated:
        text = (
            f"The {count(len(dataset.test), 'row')} were divided into {len(dataset.outer_folds)} folds "
            f"{_drawn(question)}. Each fold was scored by models that were tuned, fitted and calibrated without it, "
            "and the final models were fitted on all the folds."
        )
    else:
        text = (
            f"{count(len(dataset.test), 'test row')} were set aside {_own(question) or _drawn(question)}. "
            f"Models were fitted, and rules applied, on the other {len(dataset.train):,}."
        )
    if len(dataset.reserved):
        text += f" Another {len(dataset.reserved):,} were reserved for guaranteed thresholds and nothing else."
    return f"{text} Every fit and figure is weighted by {question.weight}." if question.weight else text


def _own(question: Question) -> str | None:
    if question.test_file:
        return f"as a second file, {question.test_file}"
    if question.test_where:
        return f"as those with {question.test_where}"
    return question.test_from and f"as those from {question.test_from} on"


def _drawn(question: Question) -> str:
    ways = {
        "group": f"as whole {'days' if question.whole_days else 'groups'} of {question.split_column}",
        "time": f"as the latest by {question.split_column}",
    }
    return f"{ways.get(question.split, 'at random')} (seed {question.seed})"
