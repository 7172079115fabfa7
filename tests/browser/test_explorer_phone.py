import pytest
from playwright.sync_api import expect

from benchmarks.steps import wait_for_answer, wait_for_curves
from engine.evaluation.decisions import Decisions
from tests.browser.exploring import open_dashboard, open_report, shown_counts, shown_threshold, true_counts
from tests.browser.steps import keep_picture
from tests.scores import scored_table
from tests.tables import loaded

WIDTH = 390


def drag_by_touch(page, handle, distance):
    slider = page.get_by_test_id(f"{handle}-slider")
    slider.evaluate("slider => slider.scrollIntoView({block: 'center'})")
    box, screen = slider.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + 12 + float(slider.input_value()) / 1000 * (box["width"] - 24), box["y"] + box["height"] / 2
    for step, kind in enumerate(["touchStart", *["touchMove"] * 4]):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x + distance * step / 4, "y": y}]})
    assert slider.bounding_box() == box
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("place", ["dashboard", "report"])
def test_a_phone_drags_both_handles_and_reaches_every_button(new_page, server, tmp_path, place):
    name = "Random forest with SMOTE"
    analysis = loaded(scored_table().rename(columns={"crowded": name}), scores=(name,))
    analysis.decide(lambda _: Decisions(review_rule="alerts:30%"))
    page = new_page(viewport={"width": WIDTH, "height": 844}, has_touch=True, is_mobile=True)
    if place == "report":
        open_report(page, analysis, tmp_path)
        wait_for_curves(page)
        named = page.get_by_role("group", name="Leaderboard").get_by_role("rowheader")
        assert named.bounding_box()["height"] < 100
    else:
        open_dashboard(page, server, analysis)

    for handle, distance in (("review", -40), ("threshold", 60)):
        shown = page.get_by_test_id(f"{handle}-value")
        before = shown.input_value()
        drag_by_touch(page, handle, distance)
        expect(shown).not_to_have_value(before)
        assert distance * (float(shown.input_value()) - float(before)) > 0
    assert shown_counts(page) == true_counts(analysis.results()[0].scored("test"), shown_threshold(page))
    page.get_by_role("button", name="Pin", exact=True).tap()
    expect(page.get_by_test_id("pins").get_by_role("rowheader")).to_be_visible()
    wait_for_answer(page)
    assert page.get_by_test_id("pins").get_by_role("rowheader").bounding_box()["height"] < 200
    for control in page.locator(":is(.sk-toolbar, .sk-decision, .sk-zones) :is(button, input):visible").all():
        box = control.bounding_box()
        assert 0 <= box["x"] <= WIDTH - box["width"], control.evaluate("node => node.outerHTML")
    keep_picture(page, f"phone-{place}")
