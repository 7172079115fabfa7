"""From moving the threshold to every panel being redrawn: `python -m benchmarks.drag [--no-peer]`.

Both sides get real pointer events, and the page's own clock times them. Skewlens shows six models and is timed
during the drag. explainerdashboard shows one, and is timed from the release, since that is when it reacts.
"""

import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
import pandas as pd
from playwright.sync_api import Error, Locator, Page, sync_playwright
from scipy.special import expit

from engine.analysis.library import Library, Visit
from engine.analysis.opening import open_file
from engine.analysis.session import Analysis
from engine.data.dataset import Question
from engine.data.source import Source
from engine.evaluation.business import Costs
from engine.evaluation.decisions import Decisions

from .driving import Server, launch_browser
from .harness import HERE, PEER_PYTHON

MODELS = tuple(f"model {number}" for number in range(1, 7))

# A message posted from an animation frame arrives once that frame has been laid out and painted.
AFTER_PAINT = """() => {
    window.afterPaint = then => requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = () => then(performance.now());
        channel.port2.postMessage(0);
    });
}"""
_TIME_MOVES = """() => {
    window.waits = [];
    let movedAt;
    addEventListener("pointermove", event => movedAt = event.timeStamp, true);
    addEventListener("input", () => { const start = movedAt; afterPaint(now => waits.push(now - start)); });
}"""
_TIME_RELEASES = """() => {
    addEventListener("pointerup", event => [window.releasedAt, window.changedAt] = [event.timeStamp, null], true);
    const observer = new MutationObserver(changes => {
        if (!changes.some(change => change.target.closest?.(".js-plotly-plot"))) return;
        afterPaint(now => window.changedAt = now);
    });
    observer.observe(document.body, { subtree: true, childList: true });
}"""


def scored_analysis(test_rows: int) -> Analysis:
    """Six models' scores, all distinct, at 2% positives."""
    rng = np.random.default_rng(0)
    actual = rng.random(2 * test_rows) < 0.02
    scores = {name: expit(rng.normal((1 + index / 4) * actual - 4.5)) for index, name in enumerate(MODELS)}
    source = Source("scores.parquet", pd.DataFrame({**scores, "fraud": actual.astype(int)}).to_parquet())
    state = open_file(source, Question("fraud", scores=MODELS, test_share=0.5))
    return Analysis(replace(state, decisions=Decisions(costs=Costs(fn=20))))


def time_ours(page: Page, analysis: Analysis, server: Server, moves: int = 300) -> list[float]:
    analysis = Library(server.home).add(analysis.state, Visit())
    analysis.flush()
    with server:
        page.goto(f"{server.url}/thresholds?analysis={analysis.id}")
        page.locator(".sk-pictures .sk-minor-marker:visible").nth(2 * (len(MODELS) - 1) - 1).wait_for()
        page.locator(".sk-cut:visible").nth(1).wait_for()
        return time_drag(page, moves)


def time_drag(page: Page, moves: int) -> list[float]:
    """Milliseconds from each move of the pointer to the painted frame. Once for each loading of a page."""
    page.evaluate(AFTER_PAINT)
    slider = page.get_by_test_id("threshold-slider")
    places = _points(slider, 0.5 + 0.45 * np.sin(np.arange(moves + 1) / 20))
    page.mouse.move(*places[0])
    page.mouse.down()
    page.evaluate(_TIME_MOVES)
    for place in places[1:]:
        page.mouse.move(*place)
    page.mouse.up()
    return page.evaluate("waits")


def time_peer(page: Page, analysis: Analysis, stopped: Server, python: Path, releases: int = 12) -> list[float]:
    """The peer takes over the folder and the port of our own server."""
    scored, folder, port = analysis.results()[0].scored("test"), stopped.home, stopped.url.rpartition(":")[2]
    np.savez(folder / "scores.npz", actual=scored.actual, scores=scored.scores)
    command: list[str | Path] = [python, HERE / "peers" / "run_explainerdashboard.py", folder / "scores.npz", port]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as peer:
        try:
            _open_when_up(page, stopped.url, peer)
            page.locator(".js-plotly-plot .scatterlayer .trace").nth(2).wait_for(state="attached")
            page.wait_for_load_state("networkidle")
            page.evaluate(AFTER_PAINT)
            page.evaluate(_TIME_RELEASES)
            slider = page.locator("[id^=cutoffconnector-cutoff-]").filter(has=page.get_by_role("slider")).last
            slider.scroll_into_view_if_needed()
            waits = []
            # The first release warms its caches, and is left out.
            for place in _points(slider, np.linspace(0.1, 0.7, releases + 1)):
                page.mouse.click(*place)
                page.wait_for_function("changedAt && performance.now() - changedAt > 2500")
                waits.append(page.evaluate("changedAt - releasedAt"))
            return waits[1:]
        finally:
            peer.kill()


def _open_when_up(page: Page, url: str, server: "subprocess.Popen[bytes]") -> None:
    while server.poll() is None:
        try:
            page.goto(url)
            return
        except Error:
            page.wait_for_timeout(500)
    raise click.ClickException("explainerdashboard did not start. Install it with `make peers`.")


def _points(slider: Locator, places: np.ndarray) -> list[tuple[float, float]]:
    box = slider.bounding_box()
    assert box is not None
    return [(box["x"] + place * box["width"], box["y"] + box["height"] / 2) for place in places.tolist()]


def _print(name: str, waits: list[float]) -> None:
    median, slow = np.percentile(waits, [50, 95])
    print(f"| {name} | {median:,.1f} ms | {slow:,.1f} ms | {len(waits)} |")


@click.command(help=__doc__)
@click.option("--rows", default=250_000, help="Test rows.")
@click.option("--peer/--no-peer", default=True)
@click.option("--peer-python", default=PEER_PYTHON, type=Path)
def main(rows: int, peer: bool, peer_python: Path) -> None:
    analysis = scored_analysis(rows)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        # Tall enough for every panel to be on screen, since a browser skips painting what is not.
        page = launch_browser(playwright).new_page(viewport={"width": 1440, "height": 1300})
        page.set_default_timeout(300_000)
        server = Server(Path(folder))
        print(f"| Threshold to all panels, {rows:,} test rows | Median | 95th percentile | Moves |")
        print("|---|--:|--:|--:|")
        _print("Skewlens, six models, while dragging", time_ours(page, analysis, server))
        if peer:
            _print("explainerdashboard, one model, on release", time_peer(page, analysis, server, peer_python))


if __name__ == "__main__":
    main()
