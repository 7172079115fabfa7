"""Opening the explorer on a prepared analysis, and reading it."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix

from engine.analysis.library import Library, autosave_of
from engine.views.report import build_report

CELLS = ("tn", "fp", "fn", "tp")


def open_dashboard(page, server, analysis):
    Library(server.home).add(analysis)
    autosave_of(analysis).close()
    page.goto(f"{server.url}/thresholds?analysis={analysis.id}")
    wait_for_curves(page)


def open_report(page, analysis, folder):
    path = folder / "report.html"
    path.write_text(build_report(analysis), encoding="utf-8")
    page.context.set_offline(True)
    page.goto(path.as_uri())


def wait_for_curves(page):
    expect(page.locator(".sk-pictures .sk-marker").first).to_be_visible()


def wait_for_answer(page):
    """Until the server has confirmed everything that was done."""
    expect(page.locator(".sk-explorer:not([data-waiting]) .sk-body[aria-busy=false]")).to_be_attached()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def slide_to(page, place, *, grab=False):
    """Move the pointer to a share of the slider's length, and press it there if `grab`."""
    box = page.get_by_test_id("threshold-slider").bounding_box()
    page.mouse.move(box["x"] + place * box["width"], box["y"] + box["height"] / 2)
    if grab:
        page.mouse.down()


def type_threshold(page, value):
    page.get_by_test_id("threshold-value").fill(str(value))
    page.keyboard.press("Enter")


def shown_threshold(page):
    return float(page.get_by_test_id("threshold-value").input_value())


def shown_counts(page):
    return [int(page.get_by_test_id(f"count-{cell}").text_content().replace(",", "")) for cell in CELLS]


def true_counts(scored, threshold):
    return confusion_matrix(scored.actual, scored.scores > threshold).ravel().tolist()


def serious_violations(page, selector):
    found = Axe().run(page, context=selector, options={"resultTypes": ["violations"]}).response["violations"]
    return [
        (violation["id"], node["html"], node["failureSummary"])
        for violation in found
        for node in violation["nodes"]
        if violation["impact"] in ("serious", "critical")
    ]
