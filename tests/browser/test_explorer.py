from types import SimpleNamespace

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.steps import press, slide_to, wait_for_answer, wait_for_curves
from benchmarks.tab import settle
from engine.evaluation.business import Costs
from engine.evaluation.decisions import Decisions, Pin
from engine.evaluation.rules import choose_threshold
from engine.evaluation.thresholds import threshold_by_rule
from engine.training.sampling import Sampling
from engine.training.variant import Variant
from tests.browser.exploring import open_dashboard, shown_counts, shown_threshold, true_counts, type_threshold
from tests.browser.steps import serious_violations
from tests.scores import SCORE_COLUMNS, scored_table
from tests.tables import claims, fitted, loaded


@pytest.fixture
def analysis():
    return loaded(scored_table(), scores=SCORE_COLUMNS)


def choose(page, name):
    page.get_by_role("radio", name=name, exact=True).check()
    wait_for_answer(page)


def test_the_slider_keys_and_curves_give_exact_counts(page, server, analysis):
    crowded, tied, points = (result.scored("test") for result in analysis.results())
    traffic = []

    def watch(socket):
        for event in ("framesent", "framereceived"):
            socket.on(event, lambda frame: traffic.append(frame))

    page.on("websocket", watch)
    page.on("request", lambda request: traffic.append(request))
    open_dashboard(page, server, analysis)
    settle(page)
    # Every model's scores have come, and the charts, which take turns, are all drawn.
    expect(page.get_by_role("group", name="ROC curves").locator(".scatterlayer .trace")).to_have_count(4)
    expect(page.locator(".sk-cut").first).to_be_visible()
    page.wait_for_load_state("networkidle")
    assert page.get_by_role("group", name="ROC curves").bounding_box()["y"] + 300 < 900

    traffic.clear()
    assert np.mean(crowded.scores < 0.05) > 0.97
    marker, line = page.locator(".sk-pictures .sk-marker").first, page.locator(".sk-cut").first
    seen = []
    for place in (0.1, 0.3, 0.5, 0.7, 0.9):
        slide_to(page, place, grab=not seen)
        assert shown_counts(page) == true_counts(crowded, shown_threshold(page))
        seen.append((shown_counts(page)[3], marker.bounding_box()["y"], line.bounding_box()["x"]))
    assert (np.sign(np.diff(seen, axis=0)) == (-1, 1, 1)).all()
    assert not traffic
    page.mouse.up()
    wait_for_answer(page)
    assert all(isinstance(frame, bytes) for frame in traffic)
    assert sum(map(len, traffic)) < 60_000
    dragged = shown_threshold(page)

    choose(page, "tied")
    press(page, "Flag everyone")
    page.get_by_test_id("threshold-slider").focus()
    for level in np.unique(tied.scores):
        page.keyboard.press("ArrowRight")
        assert shown_counts(page) == true_counts(tied, level)
    type_threshold(page, 0.2)
    assert shown_counts(page) == true_counts(tied, 0.2)
    press(page, "Use 0.5")
    assert shown_counts(page) == true_counts(tied, 0.5)

    choose(page, "points")
    expect(page.get_by_role("button", name="Use 0.5")).to_be_hidden()
    type_threshold(page, 700)
    wait_for_answer(page)
    target, counts = marker.bounding_box(), shown_counts(page)
    press(page, "Flag nobody")
    wait_for_answer(page)
    page.mouse.click(target["x"] + target["width"] / 2, target["y"] + target["height"] / 2)
    assert shown_counts(page) == counts == true_counts(points, 700)

    page.get_by_label("Log axis").check()
    # Few negatives lie above 700, and the logarithmic axis gives them more room.
    page.wait_for_function(
        "([marker, x]) => marker.getBoundingClientRect().x > x", arg=[marker.element_handle(), target["x"] + 50]
    )

    wait_for_answer(page)
    page.reload()
    wait_for_curves(page)
    assert shown_counts(page) == counts
    choose(page, "crowded")
    assert shown_threshold(page) == dragged
    expect(page.get_by_test_id("threshold-reason")).to_have_text("Set by hand on test rows")
    choose(page, "Validation rows")
    assert shown_counts(page) == true_counts(analysis.results()[0].scored("validation"), dragged)


def test_from_costs_to_a_pinned_least_cost_threshold_and_its_rows(page, server, analysis):
    result, table = analysis.results()[0], scored_table()
    validation, test = (table.iloc[result.rows(part)] for part in ("validation", "test"))
    open_dashboard(page, server, analysis)
    press(page, "Pin")
    press(page, "What does that cost?")
    page.keyboard.type("5")
    page.get_by_test_id("cost-fp").fill("9")
    page.get_by_test_id("amount-column").select_option("amount")
    press(page, "Use the least-cost threshold")
    press(page, "Pin")
    wait_for_answer(page)

    threshold = choose_threshold(
        validation["outcome"] == "fraud",
        validation["crowded"],
        "cost",
        costs=Costs(fp=9, fn=5),
        amounts=validation["amount"],
    )
    flagged, fraud = test["crowded"] > threshold, test["outcome"] == "fraud"
    cost = 9 * sum(flagged & ~fraud) + sum(5 + test["amount"][fraud & ~flagged])
    pinned = page.get_by_test_id("pins").locator("tbody tr")
    for text in (f"crowded at {threshold}", "Least cost, chosen on validation rows", f"{cost:,.0f}"):
        expect(pinned.nth(1)).to_contain_text(text)
    expect(page.get_by_test_id("near-best")).to_contain_text("about as little")
    low, high = (float(end.replace(",", "")) for end in page.get_by_test_id("cost-interval").inner_text().split(" to "))
    row_costs = 9 * (flagged & ~fraud) + (5 + test["amount"]) * (fraud & ~flagged)
    # The amounts are skewed, so the interval reaches further up than down.
    margin = 1.96 * row_costs.std() * np.sqrt(len(test))
    assert cost - low == pytest.approx(margin, rel=0.2)
    assert margin < high - cost < 2 * margin
    page.get_by_test_id("volume").fill("6000")
    expect(page.get_by_test_id("threshold-business")).to_contain_text(f"about {10 * sum(flagged):,} alerts")

    for tab in ("Segments", "Gains and lift", "More measures", "Segments"):
        page.get_by_role("tab", name=tab).click()
    north = page.get_by_test_id("segments").get_by_role("row", name="North").get_by_role("cell")
    expect(north.nth(2)).to_have_text(str(sum(flagged & fraud & (test["region"] == "North"))))
    page.get_by_test_id("count-fn").click()
    expect(page.get_by_role("dialog")).to_contain_text(f"does not flag {sum(fraud & ~flagged)} at")
    page.get_by_role("dialog").get_by_role("button", name="Close").click()

    press(page, "Present")
    for key, row in (("PageDown", 0), ("2", 1)):
        page.keyboard.press(key)
        caught = pinned.nth(row).locator("td").nth(1).text_content()
        expect(page.get_by_test_id("presented-tp")).to_have_text(caught)
        dots = page.get_by_test_id("cases").locator("[data-cell=tp]").count()
        assert dots == pytest.approx(1000 * int(caught) / len(test), abs=1)
    page.keyboard.press("Escape")
    wait_for_answer(page)
    expect(page.get_by_test_id("threshold-reason")).to_contain_text("Least cost")


def test_a_result_that_arrives_during_a_drag_waits_for_its_end(page, server):
    analysis = loaded(scored_table().drop(columns="crowded"), "boosting", scores=("tied",))
    tied = analysis.results()[0].scored("test")
    # The page learns of a result by asking, so its questions are kept back until the pointer is down.
    gate = SimpleNamespace(is_open=True, stays_open=False)

    def relay(message):
        if gate.is_open:
            gate.server.send(message)
        gate.is_open = gate.stays_open

    def connect(socket):
        gate.server = socket.connect_to_server()
        socket.on_message(relay)

    page.route_web_socket("**/stream", connect)
    open_dashboard(page, server, analysis)
    slide_to(page, 0.3, grab=True)
    expect(page.get_by_text("Still fitting")).to_be_visible()
    gate.stays_open = True
    expect(page.get_by_text("Still fitting")).to_be_hidden()
    before = shown_threshold(page)
    slide_to(page, 0.8)
    dragged = shown_threshold(page)
    assert dragged > before
    assert shown_counts(page) == true_counts(tied, dragged)
    page.mouse.up()
    expect(page.get_by_role("radio", name="boosting")).to_be_attached()
    expect(page.get_by_role("radio", name="tied")).to_be_checked()
    assert shown_threshold(page) == dragged


def test_one_click_guarantees_recall_and_raw_scores_can_be_shown(page, server):
    analysis = fitted(claims(2000), Variant("Weighted", "logistic", sampling=Sampling("weights")))
    open_dashboard(page, server, analysis)
    page.get_by_label("Raw scores").check()
    raw = float(page.get_by_test_id("raw-threshold").filter(has_text="above").inner_text().split()[-1][:-1])
    assert raw > 2 * shown_threshold(page)
    assert shown_counts(page) == true_counts(analysis.results()[0].scored("test", raw=True), raw)

    press(page, "Choose by rule")
    page.get_by_text("More rules").click()
    page.get_by_label("Guaranteed recall in percent").fill("90")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("threshold-reason")).to_contain_text("90%, with 95% confidence, chosen on reserved rows")
    expect(page.get_by_test_id("threshold-notice")).to_contain_text("more false alarms")
    analysis.reserve_rows()
    analysis.fitting.wait()
    assert (
        shown_threshold(page)
        == threshold_by_rule(analysis.evaluation, analysis.evaluation.models[0], "guaranteed-recall:0.9").value
    )


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 820)])
def test_ten_models_are_accessible_and_fit_the_width(new_page, server, scheme, width):
    table = scored_table()
    names = [f"A rather long name for the scores of model {number}" for number in range(10)]
    analysis = loaded(
        table.assign(**{name: table["crowded"] ** (1 + index) for index, name in enumerate(names)}), scores=tuple(names)
    )
    analysis.decide(
        lambda _: Decisions(rule="recall:0.8", costs=Costs(fn=9), pins=(Pin(analysis.results()[0].key, 0.1),))
    )
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 720})
    open_dashboard(page, server, analysis)
    page.get_by_role("tab", name="Scores").focus()
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect(page.get_by_test_id("segments")).to_contain_text("North")
    assert page.locator(".sk-explorer").evaluate("root => root.scrollWidth <= root.clientWidth")
    assert not serious_violations(page, ".sk-explorer")
    page.get_by_role("tab", name="Costs").click()
    assert not serious_violations(page, ".sk-tabs")
    press(page, "Choose by rule")
    assert not serious_violations(page, ".sk-menu")
    page.keyboard.press("Escape")
    press(page, "Present")
    assert not serious_violations(page, ".sk-stage")
