"""How soon the Explain page follows the slider and an edit: `python -m benchmarks.explain` writes its page in docs."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from .drag import AFTER_PAINT, time_drag
from .driving import ROOT, Server, launch_browser
from .steps import click, pick, wait_for_fits
from .tab import open_tab, settle

PAGE = ROOT / "docs/benchmarks/explain.md"
MODELS = {"tree": "Tree", "prim": "PRIM", "forest": "Forest", "mars": "MARS", "hme": "HME"}
OPENING = """# The Explain page

`python -m benchmarks.explain` drives Chromium on the bank sample, and the page's own clock times each input until the
frame that shows it has been painted. A frame lasts 16.7 ms. Measured on {cores} cores, at a load average of {load:.1f}.

| From, to | Median | 95th percentile |
|---|--:|--:|
"""
_TIME_EDITS = """() => {
    window.edits = [];
    let typedAt = null;
    addEventListener("keydown", event => typedAt = event.timeStamp, true);
    const answer = () => document.querySelector("[data-testid=what-if-answer]")?.textContent;
    let shown = answer();
    new MutationObserver(() => {
        if (answer() === shown || typedAt === null) return;
        const start = typedAt;
        [shown, typedAt] = [answer(), null];
        afterPaint(now => edits.push(now - start));
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
}"""


def measure(page: Page, url: str) -> Iterator[tuple[str, list[float]]]:
    page.goto(f"{url}/explain?sample=bank_marketing&models={','.join(MODELS)}")
    page.get_by_test_id("threshold-slider").wait_for()
    wait_for_fits(page)
    pictures = [
        ("Tree", "Unfold all", "button", "every leaf of the tree"),
        ("PRIM", "What it learned", "radio", "PRIM's boxes"),
        ("Forest", "Two columns at once", "radio", "the forest's score map"),
    ]
    for model, control, role, title in pictures:
        page.reload()
        pick(page, "Model", model)
        click(page, control, role)
        yield f"Moving the slider, to {title}", time_drag(page, 150)
        settle(page)
    for model in MODELS.values():
        page.reload()
        pick(page, "Model", model)
        click(page, "One row", "radio")
        yield f"Typing a value, to the score of {model}", _time_edits(page)


def _time_edits(page: Page, edits: int = 20) -> list[float]:
    """A digit is typed and deleted in turn, which changes the answer's words even where the score stays."""
    page.get_by_test_id("what-if-answer").wait_for()
    if not (field := page.get_by_role("textbox", name="balance")).count():
        page.get_by_label("Change another column").select_option("balance")
    field.press("End")
    page.evaluate(AFTER_PAINT)
    page.evaluate(_TIME_EDITS)
    for edit in range(2 * edits):
        page.keyboard.press("Backspace" if edit % 2 else "7")
        page.wait_for_function(f"edits.length > {edit}")
        page.wait_for_timeout(100)
    return page.evaluate("edits")[::2]  # Going back to the row's own value needs no server.


def write(page: Page, url: str) -> None:
    lines = []
    for name, waits in measure(page, url):
        median, slow = np.percentile(waits, [50, 95])
        lines.append(f"| {name} | {median:.0f} ms | {slow:.0f} ms |\n")
        print(lines[-1], end="", flush=True)
    PAGE.write_text(OPENING.format(cores=os.cpu_count(), load=os.getloadavg()[0]) + "".join(lines))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server, sync_playwright() as playwright:
        write(open_tab(launch_browser(playwright), 300), server.url)


if __name__ == "__main__":
    main()
