"""Retakes the manual's pictures from the running product: `make pictures`."""

import io
import math
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.driving import Server, go_to, launch_browser, settle

FOLDER = Path(__file__).parent / "pictures"


def keep(page: Page, name: str) -> None:
    page.mouse.move(0, 0)
    settle(page, 1500)
    _screen(page).quantize(dither=Image.Dither.NONE, method=Image.Quantize.MAXCOVERAGE).save(FOLDER / f"{name}.png")


def record_drag(page: Page) -> None:
    box = page.get_by_test_id("threshold-slider").bounding_box()
    assert box is not None
    frames = []
    for step in range(36):
        page.mouse.move(box["x"] + box["width"] * (0.52 + 0.36 * math.sin(step * math.tau / 36)), box["y"] + 10)
        if not step:
            page.mouse.down()
        frames.append(_screen(page))
    page.mouse.up()
    frames[0].save(FOLDER / "slider.webp", save_all=True, append_images=frames[1:], duration=140, loop=0, quality=70)


def walk(page: Page) -> None:
    def press(name: str) -> None:
        page.get_by_role("button", name=name).first.click()

    press("Explore")
    page.get_by_role("radio", name="Linear").wait_for(state="attached")
    page.get_by_text("Still fitting").wait_for(state="hidden")
    keep(page, "thresholds")
    go_to(page, "Data")
    keep(page, "data")
    go_to(page, "Models")
    press("Fit all six")
    page.get_by_text("on validation rows").nth(6).wait_for()
    keep(page, "models")
    go_to(page, "Compare")
    keep(page, "compare")
    go_to(page, "Explain")
    keep(page, "tree")
    page.get_by_role("combobox", name="Model").click()
    page.get_by_role("option", name="PRIM").click()
    page.get_by_role("tab", name="One box").click()
    keep(page, "prim")
    go_to(page, "Thresholds")
    settle(page, 1500)
    record_drag(page)
    press("What does that cost?")
    page.keyboard.type("100")
    page.get_by_test_id("cost-fp").fill("15")
    press("Use the least-cost threshold")
    page.mouse.wheel(0, 2000)
    keep(page, "costs")
    press("Present")
    keep(page, "presenting")


def _screen(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home, Server(Path(home)) as server, sync_playwright() as playwright:
        tab = launch_browser(playwright).new_page(viewport={"width": 1360, "height": 800})
        tab.set_default_timeout(180_000)
        tab.goto(server.url)
        walk(tab)
