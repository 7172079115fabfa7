"""The Compare page on a narrow screen."""

from itertools import combinations

from benchmarks.steps import click, go_to
from tests.browser.steps import fit_upload, look
from tests.tables import claims


def test_the_heat_map_prints_no_words_over_others(page, server):
    fit_upload(page, server, claims(600))
    go_to(page, "Compare")
    click(page, "Does resampling help?", "tab")
    click(page, "Find out")
    page.get_by_role("button", name="Find out again").wait_for()
    page.set_viewport_size({"width": 390, "height": 844})
    page.wait_for_function("document.querySelector('.hm')?.getBoundingClientRect().width < 390")
    look(page, "heat-map-phone")
    words = page.locator(".heatmap-label text:visible, .xtick text:visible")
    boxes = words.evaluate_all("texts => texts.map(text => text.getBoundingClientRect().toJSON())")
    assert len(boxes) > 20
    assert min(min(box["width"], box["height"]) for box in boxes) >= 10
    for one, other in combinations(boxes, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert min(across, down) <= 1
