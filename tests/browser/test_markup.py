"""The user's text stays text on every page, and nothing is fetched from elsewhere."""

import io
import shutil

import openpyxl
from playwright.sync_api import expect

from benchmarks.steps import click, download, enter, go_to, pick, upload
from tests.browser.steps import fit_upload, look
from tests.tables import claims

AMOUNT, AGE, REGION, OUTCOME = "<b>amount</b> $x$", "![age](/age.png)", "[region](/r) :smile:", "<img src=/o.png> **y**"
LEVELS = {"Nord": "*a*_b_", "Süd": "</script><i>", "Côte d'Or": "=1+1", "West": "<a href='/w'>w</a>"}
NAME = "<u>m</u> ![m](/m.png)"
BAIT = ("/age.png", "/o.png", "/m.png")

# Markup that had been obeyed would leave one of these behind. In a chart, it would leave a styled tspan.
TRACES = """() => [
    ...document.querySelectorAll('img[src$=".png"], a[href="/r"], a[href="/w"], a[*|href="/w"], .katex, u'),
    ...[...document.querySelectorAll('b, strong, em, i, tspan[style]')]
        .filter(node => ['amount', 'a', 'y', 'm'].includes(node.textContent)),
].map(node => node.outerHTML).concat(document.body.innerText.match(/&lt;|&#36;|\\\\[<!*[]|😄/g) ?? [])"""


def visit_tabs(page, step):
    names = page.get_by_role("tab").filter(visible=True).all_inner_texts()
    for name in names or [None]:
        if name:
            click(page, name, "tab")
        look(page, f"markup-{step}-{name}")
        assert page.evaluate(TRACES) == [], f"{step}: {name}"


def test_markup_in_names_and_values_is_shown_as_typed(page, server, tmp_path):
    table = claims(1200, signal=2).replace({"region": LEVELS, "outcome": {"fraud": "<i>fraud</i>"}})
    table.columns = [AMOUNT, AGE, REGION, OUTCOME]
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    fit_upload(page, server, table)
    visit_tabs(page, "thresholds")
    expect(page.get_by_text(f"{OUTCOME} = <i>fraud</i>").first).to_be_attached()
    go_to(page, "Data")
    visit_tabs(page, "data")

    go_to(page, "Models")
    enter(page, "Name", NAME)
    click(page, "Apply and fit")
    click(page, "Fit all six")
    expect(page.get_by_text("on validation rows")).to_have_count(8)
    expect(page.get_by_text(NAME)).to_be_visible()
    visit_tabs(page, "models")
    go_to(page, "Compare")
    visit_tabs(page, "compare")

    go_to(page, "Explain")
    for model in ("Linear", "Forest", "MARS", "PRIM", "HME", "Neural network", NAME):
        pick(page, "Model", model)
        visit_tabs(page, model[:4].strip("<>"))
    for view in ("Two columns at once", "One column's effect", "Which columns matter"):
        click(page, view, "radio")
        visit_tabs(page, view)
    expect(page.locator(".ytick").filter(has_text=AMOUNT)).to_be_visible()
    for view in ("One row", "Where it fails"):
        click(page, view, "radio")
        visit_tabs(page, view)

    go_to(page, "New rows")
    upload(page, table)
    assert ",=1+1" not in download(page, "Download the scored rows").read_text(encoding="utf-8")
    visit_tabs(page, "new-rows")
    go_to(page, "Share")
    visit_tabs(page, "share")
    workbook = download(page, "Excel workbook").read_bytes()
    assert openpyxl.load_workbook(io.BytesIO(workbook))["Thresholds"]["A2"].value == NAME
    report = shutil.copy(download(page, "Download the report"), tmp_path / "report.html")
    page.goto(report.as_uri())
    expect(page.get_by_test_id("threshold-slider")).to_be_visible()
    assert page.evaluate(TRACES) == []

    allowed = (f"{server.url}/", f"blob:{server.url}/", "data:", report.as_uri())
    assert [url for url in requests if not url.startswith(allowed) or url.endswith(BAIT)] == []
