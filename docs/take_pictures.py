"""Retakes the manual's pictures from the running product: `make pictures`."""

import io
import math
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.driving import Server, launch_browser
from benchmarks.steps import click, fit_all_six, go_to, pick, press, slide_to, wait_for_answer, wait_for_fits
from benchmarks.tab import open_tab, settle

FOLDER = Path(__file__).parent / "pictures"
WIDTH, HEIGHT = 1360, 800
# Milliseconds for highlights and tooltips to go, and for the last chart to be drawn.
FADING = 1200


def keep(page: Page, name: str) -> None:
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur()")
    settle(page)
    page.wait_for_timeout(FADING)
    _screen(page).quantize(dither=Image.Dither.NONE, method=Image.Quantize.MAXCOVERAGE).save(FOLDER / f"{name}.png")


def keep_costs(page: Page) -> None:
    """In a window so tall that, scrolled to its end, the row of rates stands just below the slider."""
    page.mouse.wheel(0, 2000)
    page.wait_for_timeout(FADING)
    slider, rates = (page.locator(selector).first.bounding_box() for selector in (".sk-decision", ".sk-tiles"))
    assert slider is not None
    assert rates is not None
    hidden = slider["y"] + slider["height"] + 10 - rates["y"]
    page.set_viewport_size({"width": WIDTH, "height": round(HEIGHT + hidden)})
    page.mouse.wheel(0, 2000)
    keep(page, "costs")
    page.set_viewport_size({"width": WIDTH, "height": HEIGHT})


def record_drag(page: Page) -> None:
    page.wait_for_timeout(FADING)
    frames = []
    for step in range(36):
        slide_to(page, 0.52 + 0.36 * math.sin(step * math.tau / 36), grab=not step)
        frames.append(_screen(page))
    page.mouse.up()
    frames[0].save(FOLDER / "slider.webp", save_all=True, append_images=frames[1:], duration=140, loop=0, quality=70)


def walk(page: Page) -> None:
    click(page, "Explore")
    wait_for_fits(page)
    keep(page, "thresholds")
    go_to(page, "Data")
    keep(page, "data")
    fit_all_six(page)
    keep(page, "models")
    go_to(page, "Compare")
    keep(page, "compare")
    go_to(page, "Explain")
    pick(page, "Model", "Tree")
    keep(page, "tree")
    pick(page, "Model", "PRIM")
    click(page, "One box", "tab")
    keep(page, "prim")
    go_to(page, "Thresholds")
    wait_for_fits(page)
    record_drag(page)
    press(page, "What does that cost?")
    page.keyboard.type("100")
    page.get_by_test_id("cost-fp").fill("15")
    press(page, "Use the least-cost threshold")
    wait_for_answer(page)
    keep_costs(page)
    press(page, "Present")
    keep(page, "presenting")


def _screen(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home, Server(Path(home)) as server, sync_playwright() as playwright:
        tab = open_tab(launch_browser(playwright), 180, viewport={"width": WIDTH, "height": HEIGHT})
        tab.goto(server.url)
        walk(tab)
