"""Steps and checks that only the tests need."""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.steps import click, upload, wait_for_fits
from benchmarks.tab import settle


def fit_upload(page, server, data):
    page.goto(server.url)
    upload(page, data)
    click(page, "Fit models and")
    wait_for_fits(page)


def click_point(page, trace, index):
    """Plotly takes a click for the point it last found under the pointer, and a redraw makes it forget that."""
    point = page.locator(".scatterlayer .trace:has(.point):visible").nth(trace).locator(".point").nth(index)
    point.wait_for()
    wait_for_fits(page)
    for _ in range(500):
        page.mouse.move(0, 0)
        point.hover(force=True)
        page.wait_for_timeout(60)  # Plotly looks for a point at most every 50 ms.
        if page.locator(".hovertext").count():
            break
    page.mouse.down()
    page.mouse.up()


def tick(page, row):
    """Toggle a 'Use' box by keyboard, in a tab whose pointer has not yet been moved.

    Streamlit's grid ignores a selection while it believes the pointer to be elsewhere, and nothing shows when it has
    noticed the pointer's arrival: a click that follows at once is lost on a busy machine.
    """
    settle(page)
    grid = page.get_by_test_id("stDataFrame").first
    grid.get_by_test_id("glide-cell-0-0").wait_for(state="attached")
    grid.get_by_test_id("data-grid-canvas").focus()
    for place in range(row + 1):
        expect(grid.get_by_test_id(f"glide-cell-0-{place}")).to_be_focused()
        page.keyboard.press("ArrowDown" if place < row else "Space")


def look(page, step):
    """Check that nothing has gone wrong."""
    settle(page)
    assert page.locator("[data-testid=stException], [data-testid=stAlertContentError]").all_inner_texts() == []
    keep_picture(page, step)


def keep_picture(page, step):
    """Only with SKEWLENS_SCREENSHOTS naming a folder."""
    if folder := os.environ.get("SKEWLENS_SCREENSHOTS"):
        page.wait_for_timeout(1200)
        page.screenshot(path=Path(folder) / f"{step}.png")


def serious_violations(page, selector):
    # Colours in mid-fade would be taken for poor contrast.
    page.wait_for_function("document.getAnimations().every(animation => animation.playState !== 'running')")
    found = Axe().run(page, context=selector, options={"resultTypes": ["violations"]}).response["violations"]
    return [
        (violation["id"], node["html"], node["failureSummary"])
        for violation in found
        for node in violation["nodes"]
        if violation["impact"] in ("serious", "critical")
    ]
