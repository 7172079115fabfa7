"""Waits in the dashboard, from a click in Chromium until the page is drawn."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from .driving import Server, launch_browser
from .steps import click, download, enter, fit_all_six, go_to, pick, upload, wait_for_curves
from .stopwatch import Stopwatch
from .tab import open_tab, settle
from .waits_engine import SAMPLERS, TRIALS

PATIENCE = 600
PAGES = ("Data", "Models", "Thresholds", "Compare", "Explain", "Share")


@contextmanager
def _tab() -> Iterator[Page]:
    with sync_playwright() as playwright:
        yield open_tab(launch_browser(playwright), PATIENCE)


def sample_waits(folder: Path, *, is_fresh_install: bool) -> dict[str, float]:
    """A user who clicks as soon as each page is there, on a server that has just started."""
    waits, home = {}, Path(tempfile.mkdtemp(dir=folder))
    uncompiled = {"NUMBA_CACHE_DIR": str(home / "kernels")} if is_fresh_install else {}
    with _tab() as page, Server(home, **uncompiled) as server:
        page.goto(server.url)
        page.get_by_role("button", name="Explore").first.wait_for()
        started = time.perf_counter()
        page.get_by_role("button", name="Explore").first.click()
        page.get_by_test_id("threshold-slider").wait_for()
        waits["Click the bank sample, to a moving slider"] = time.perf_counter() - started
        wait_for_curves(page)
        waits["From the same click, to drawn curves"] = time.perf_counter() - started
        fit_all_six(page)
        waits["From the same click, to all six fitted"] = time.perf_counter() - started
    return waits


def dashboard_waits(path: Path, target: str, folder: Path) -> dict[str, float]:
    timed, server = Stopwatch(), Server(Path(tempfile.mkdtemp(dir=folder)))
    with _tab() as page:
        try:
            with timed("Start the server, to the first page"):
                page.goto(server.start().url)
                page.get_by_text("Or try a sample").wait_for()
            with timed.peak_memory("Peak memory of the server", server.process.pid):
                _load_and_fit(page, path, target, timed)
                _browse(page, timed)
                _share(page, path, timed)
            address = page.url.replace("/share", "/thresholds")
            page.goto("about:blank")
            server.stop()
            server.start()
            with timed("Reopen the link on a restarted server"):
                page.goto(address)
                wait_for_curves(page)
            _sample_and_tune(page, timed)
        finally:
            server.stop()
    return timed.waits


def _load_and_fit(page: Page, path: Path, target: str, timed: Stopwatch) -> None:
    page.wait_for_timeout(3000)  # The time it takes to find a file.
    with timed("Upload and read"):
        upload(page, path)
        page.get_by_role("button", name="Fit models and").wait_for()
    expect(page.get_by_role("combobox", name="Column to predict")).to_have_value(target)
    with timed("Click Fit, to the first curves"):
        page.get_by_role("button", name="Fit models and").click()
        wait_for_curves(page)
    with timed("Then fit all six"):
        fit_all_six(page)


def _browse(page: Page, timed: Stopwatch) -> None:
    for visit in ("first", "again"):
        for title in PAGES:
            with timed(f"Open {title}, {visit}"):
                go_to(page, title)
                if title == "Thresholds":
                    wait_for_curves(page)
    go_to(page, "Compare")
    _slowest(page, "tab", "Compare's tabs, slowest", timed)
    go_to(page, "Explain")
    _slowest(page, "tab", "Explain Tree, slowest other picture", timed)  # The page opens on its first.
    for model in ("MARS", "PRIM", "HME", "Neural network", "Forest"):
        page.get_by_role("combobox", name="Model").click()
        with timed(f"Explain {model}, first picture"):
            page.get_by_role("option", name=model, exact=True).click()
            settle(page)
        _slowest(page, "tab", f"Explain {model}, slowest other picture", timed)
    for view in ("Which columns matter", "One column's effect", "Two columns at once"):
        with timed(f"Explain Forest: {view.lower()}"):
            click(page, view, "radio")


def _slowest(page: Page, role: str, step: str, timed: Stopwatch) -> None:
    each = Stopwatch()
    for name in page.locator(f"[role={role}]:visible").all_inner_texts()[1:]:
        with each(name):
            page.locator(f"[role={role}]").filter(has_text=name).first.click()
            settle(page)
    if each.waits:
        timed.waits[step] = max(each.waits.values())


def _share(page: Page, path: Path, timed: Stopwatch) -> None:
    go_to(page, "Share")
    for step, button in (("Download the report", "Download the report"), ("Download the analysis", "Analysis file")):
        with timed(step):
            download(page, button)
    go_to(page, "New rows")
    with timed("Upload the whole table and score it with the best model"):
        upload(page, path)
        page.get_by_role("button", name="Download the scored rows").wait_for()


def _sample_and_tune(page: Page, timed: Stopwatch) -> None:
    go_to(page, "Models")
    click(page, "Linear")
    click(page, "Imbalance", "tab")
    for title in SAMPLERS.values():
        with timed(f"{title}: its picture"):
            pick(page, "Resampling", title)
        with timed(f"{title}: fit logistic regression"):
            _fit(page, "Apply and fit")
    click(page, "Tree")
    click(page, "Tuning", "tab")
    enter(page, "Most trials", TRIALS)
    with timed(f"Tune the tree, {TRIALS} trials"):
        _fit(page, "Tune")


def _fit(page: Page, button: str) -> None:
    click(page, button)
    page.get_by_test_id("stProgress").first.wait_for(state="detached")
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0, timeout=1)
