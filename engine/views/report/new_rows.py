"""A report that leads with the verdict on a file of new rows."""

from collections.abc import Sequence

from ...evaluation.evaluation import Evaluation
from .document import render_page
from .headline import Headline
from .sections import Section


def build_new_rows_report(evaluation: Evaluation, verdict: Headline, sections: Sequence[Section]) -> str:
    """Its explorer shows the judging rows of `evaluation`."""
    return render_page("new_rows.html.jinja", evaluation, sections, verdict=verdict, rows=evaluation.judged.title)
