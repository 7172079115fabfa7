import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.steps import press, slide_to, wait_for_answer, wait_for_curves
from engine.evaluation.decisions import Decisions
from engine.evaluation.thresholds import expectation_of
from tests.browser.exploring import open_dashboard, open_report, shown_threshold
from tests.browser.steps import keep_picture, serious_violations
from tests.scores import scored_table
from tests.tables import loaded


def shown_review(page):
    return float(page.get_by_test_id("review-value").input_value())


def check_zones(page, scored):
    threshold, review, scores = shown_threshold(page), shown_review(page), scored.scores
    zones = {"flag": scores > threshold, "review": (scores > review) & (scores <= threshold), "pass": scores <= review}
    for name, inside in zones.items():
        shown = [page.get_by_test_id(f"zone-{name}-{figure}").inner_text() for figure in ("rows", "positives")]
        assert shown == [f"{inside.sum():,}", f"{scored.actual[inside].sum():,.0f}"]
    return zones


def grab_review(page):
    slider = page.get_by_test_id("review-slider")
    slider.scroll_into_view_if_needed()
    box, place = slider.bounding_box(), float(slider.input_value()) / 1000
    page.mouse.move(box["x"] + 12 + place * (box["width"] - 24), box["y"] + box["height"] / 2)
    page.mouse.down()


def test_a_second_handle_is_ruled_dragged_pinned_and_taken_away(page, server):
    analysis = loaded(scored_table(), scores=("crowded",))
    test, validation = (analysis.results()[0].scored(part) for part in ("test", "validation"))
    open_dashboard(page, server, analysis)
    expect(page.get_by_test_id("review-slider")).to_be_hidden()
    press(page, "Pin")
    press(page, "Choose by rule")
    press(page, "Add a review zone")
    press(page, "Review by rule")
    page.get_by_label("Review: Number of alerts").fill("50")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("review-reason")).to_contain_text("Review the next 50 in 600 rows")
    ruled, threshold = shown_review(page), shown_threshold(page)
    assert np.sum((validation.scores > ruled) & (validation.scores <= threshold)) == 150
    press(page, "Pin")
    press(page, "What does that cost?")
    for name, text in (("fn", "20"), ("fp", "4"), ("review", "1")):
        page.get_by_test_id(f"cost-{name}").fill(text)
    page.keyboard.press("Tab")
    wait_for_answer(page)
    expect(page.get_by_test_id("zone-review-cost")).to_have_text(f"costs {check_zones(page, test)['review'].sum()}")
    keep_picture(page, "review-costs")

    grab_review(page)
    slide_to(page, 0.95)
    assert shown_review(page) == shown_threshold(page) == threshold
    slide_to(page, 0.2)
    check_zones(page, test)
    page.mouse.up()
    dragged = shown_review(page)
    assert dragged < ruled
    wait_for_answer(page)
    page.reload()
    wait_for_curves(page)
    assert (shown_review(page), shown_threshold(page)) == (dragged, threshold)
    keep_picture(page, "review")
    assert not serious_violations(page, ".sk-zones")

    for pin, is_reviewing in (
        (f"crowded at {threshold}", False),
        (f"crowded at {threshold}, review above {ruled}", True),
    ):
        press(page, pin)
        wait_for_answer(page)
        expect(page.get_by_test_id("review-slider")).to_be_visible(visible=is_reviewing)
    expect(page.get_by_test_id("review-reason")).to_contain_text("Review the next 50")
    press(page, "No review")
    wait_for_answer(page)
    expect(page.get_by_test_id("zone-review-rows")).to_be_hidden()


def test_the_report_has_both_handles_and_says_what_the_rule_gives_elsewhere(page, tmp_path):
    analysis = loaded(scored_table(500), scores=("crowded",), evaluate="auto")
    analysis.decide(lambda _: Decisions(rule="recall:0.6", review_rule="recall:0.9"))
    evaluation = analysis.evaluation
    scored = evaluation.scored(evaluation.models[0])
    open_report(page, analysis, tmp_path)
    wait_for_curves(page)
    zones, decided = check_zones(page, scored), shown_review(page)
    assert scored.actual[zones["pass"]].sum() == pytest.approx(0.1 * scored.actual.sum(), abs=1)
    expect(page.get_by_test_id("decision").locator("dd b")).to_have_text([f"{rows.sum()}" for rows in zones.values()])
    expected = page.get_by_test_id("threshold-expected")
    expect(expected).to_contain_text(expectation_of(evaluation, evaluation.models[0]).sentence)
    bracket, tick = (page.locator(f".sk-{name}").bounding_box() for name in ("bracket", "usual"))
    assert bracket["x"] < tick["x"] < bracket["x"] + bracket["width"]
    keep_picture(page, "review-report")

    slide_to(page, 0.05, grab=True)
    assert not check_zones(page, scored)["review"].any()
    expect(expected).not_to_contain_text("this rule catches")
    page.mouse.up()
    press(page, "Back to the decision")
    assert shown_review(page) == decided
