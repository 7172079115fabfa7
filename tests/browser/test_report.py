from playwright.sync_api import expect

from benchmarks.steps import press, slide_to, wait_for_curves
from engine.evaluation.business import Costs
from engine.evaluation.decisions import Decisions, Pin
from tests.browser.exploring import (
    open_dashboard,
    open_report,
    shown_counts,
    shown_threshold,
    true_counts,
    type_threshold,
)
from tests.browser.steps import serious_violations
from tests.tables import claims, fitted, quick


def test_the_slider_works_offline_and_gives_the_dashboards_counts(new_page, server, tmp_path):
    analysis = fitted(claims(), "logistic", "tree", "prim")
    tree = analysis.results()[1]
    analysis.decide(lambda _: Decisions(model="logistic", rule="cost", costs=Costs(fn=8), pins=(Pin(tree.key, 0.2),)))
    result, report, dashboard = analysis.state.result(), new_page(), new_page()
    open_report(report, analysis, tmp_path)
    open_dashboard(dashboard, server, analysis)
    wait_for_curves(report)
    decided = analysis.state.threshold(result)
    assert shown_threshold(report) == decided
    assert shown_counts(report) == shown_counts(dashboard)
    _, fp, fn, tp = shown_counts(report)
    expect(report.get_by_test_id("decision").locator("dd b")).to_have_text(
        [f"{tp}", f"{fn}", f"{fp}", f"{fp + 8 * fn}"]
    )
    for kind in ("tree", "prim"):
        expect(report.locator("figure", has_text=kind).first.locator(".main-svg").first).to_be_visible()
    assert not serious_violations(report, "body")

    slide_to(report, 0.25, grab=True)
    type_threshold(dashboard, shown_threshold(report))
    assert shown_threshold(report) != decided
    assert (
        shown_counts(report) == shown_counts(dashboard) == true_counts(result.scored("test"), shown_threshold(report))
    )
    report.mouse.up()
    press(report, "Back to the decision")
    assert shown_threshold(report) == decided
    press(report, "tree at 0.2")
    assert shown_counts(report) == true_counts(tree.scored("test"), 0.2)


def test_markup_in_names_stays_text(page, tmp_path):
    markup = '</script><img src="x" onerror="document.title=1"><b>x</b>'
    table = claims().replace({"fraud": markup, "Süd": markup}).rename(columns={"amount": markup})
    analysis = fitted(table, quick("tree", name=markup), "prim")
    analysis.rename(markup)
    analysis.decide(lambda _: Decisions(model=markup, costs=Costs(amount_column=markup)))
    open_report(page, analysis, tmp_path)
    wait_for_curves(page)
    press(page, "Pin")
    for shown in (page.locator("h1"), page.get_by_test_id("threshold-sentence"), page.get_by_test_id("pins")):
        expect(shown).to_contain_text(markup)
    assert page.title() == f"{markup}: Skewlens report"
    assert page.locator("img").count() == 0
