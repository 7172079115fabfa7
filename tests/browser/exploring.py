"""Opening the explorer on a prepared analysis, and reading it."""

from sklearn.metrics import confusion_matrix

from benchmarks.steps import wait_for_curves
from engine.analysis.library import Library, Visit
from engine.exports.documents import report_of

CELLS = ("tn", "fp", "fn", "tp")


def open_dashboard(page, server, analysis):
    analysis = Library(server.home).add(analysis.state, Visit())
    analysis.flush()
    page.goto(f"{server.url}/thresholds?analysis={analysis.id}")
    wait_for_curves(page)


def open_report(page, analysis, folder):
    path = folder / "report.html"
    path.write_text(report_of(analysis.state), encoding="utf-8")
    page.context.set_offline(True)
    page.goto(path.as_uri())


def type_threshold(page, value):
    page.get_by_test_id("threshold-value").fill(str(value))
    page.keyboard.press("Enter")


def shown_threshold(page):
    return float(page.get_by_test_id("threshold-value").input_value())


def shown_counts(page):
    return [int(page.get_by_test_id(f"count-{cell}").text_content().replace(",", "")) for cell in CELLS]


def true_counts(scored, threshold):
    return confusion_matrix(scored.actual, scored.scores > threshold).ravel().tolist()
