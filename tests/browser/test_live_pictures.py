"""The tree, the boxes and the score map follow the slider while it is held, on Explain, in Present and offline."""

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.steps import click, pick, press, slide_to
from benchmarks.tab import settle
from engine import Sampling
from engine.analysis.library import Library, Visit
from engine.training.variant import Variant
from tests.browser.exploring import open_report, shown_counts, shown_threshold, true_counts
from tests.tables import claims, fitted


@pytest.fixture(scope="module")
def analysis():
    return fitted(claims(), Variant("tree", "tree", {"max_leaf_nodes": 8}, sampling=Sampling("smote")), "prim")


def region_scores(result):
    """One score for each leaf or box, found by scoring the table's rows."""
    model = result.model
    X = model.encode(result.dataset.X)
    regions = model.tree_.apply(X) if result.name == "tree" else model.box_of(X)
    return result.score(result.dataset.X)[np.unique(regions, return_index=True)[1]]


def drag_and_check(page, picture, result):
    """Leaves the pointer down."""
    seen = set()
    for place in (0.1, 0.6, 0.97):
        slide_to(page, place, grab=not seen)
        flagged = int((region_scores(result) > shown_threshold(page)).sum())
        assert picture.locator("[data-flagged=true]").count() == flagged
        seen.add(flagged)
    assert len(seen) > 1


def test_explain_follows_the_pointer_without_the_server(server, page, analysis):
    (tree, prim), messages = analysis.results(), []
    saved = Library(server.home).add(analysis.state, Visit())
    saved.flush()
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: messages.append(frame)))
    page.goto(f"{server.url}/explain?analysis={saved.id}")
    picture = page.get_by_test_id("tree-picture")
    click(page, "Unfold all")
    picture.locator("[data-flagged]").first.wait_for()
    page.get_by_test_id("threshold-slider").wait_for()
    page.on("request", lambda request: messages.append(request))
    messages.clear()
    drag_and_check(page, picture, tree)
    assert shown_counts(page) == true_counts(tree.scored("test"), shown_threshold(page))
    assert not messages
    page.mouse.up()
    settle(page)

    click(page, "Two columns at once", "radio")
    edge = page.get_by_test_id("score-boundary")
    edge.wait_for(state="attached")
    drawn = set()
    for place in (0, 0.4, 0.7):
        slide_to(page, place, grab=not drawn)
        drawn.add(edge.get_attribute("d"))
    assert "" in drawn
    assert len(drawn) > 1
    page.mouse.up()

    click(page, "What it learned", "radio")
    pick(page, "Model", "prim")
    press(page, "Present")
    boxes = page.get_by_role("dialog").get_by_test_id("boxes-picture")
    boxes.wait_for()
    drag_and_check(page, boxes, prim)


def test_the_report_has_both_pictures_live(page, analysis, tmp_path):
    open_report(page, analysis, tmp_path)
    press(page, "Unfold all")
    labels = page.locator(".card .label")
    assert min(labels.evaluate_all("all => all.map(label => label.clientHeight)")) >= 16
    for result, name in zip(analysis.results(), ("tree-picture", "boxes-picture"), strict=True):
        picture = page.get_by_test_id(name)
        seat = page.locator(".sk-scene-seat", has=picture)
        if (take := seat.get_by_role("button", name="Give it the slider")).count():
            take.click()
        expect(seat).to_contain_text("Follows the slider")
        drag_and_check(page, picture, result)
        page.mouse.up()
