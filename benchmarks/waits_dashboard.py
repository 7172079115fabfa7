"""Waits in the dashboard, from a click in Chromium until the page is drawn."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from .driving import Server, go_to, launch_browser, settle
from .stopwatch import Stopwatch

PATIENCE = 1_800_000
# `settle` waits this long to be sure that nothing more is coming, which is no part of the user's wait.
QUIET = 0.25
PAGES = ("Data", "Models", "Thresholds", "Compare", "Explain", "Share")


@contextmanager
def _tab() -> Iterator[Page]:
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        page = launch_browser(playwright).new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(PATIENCE)
        yield page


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
        _wait_for_curves(page)
        waits["From the same click, to drawn curves"] = time.perf_counter() - started
        _fit_all_six(page)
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
                _wait_for_curves(page)
        finally:
            server.stop()
    return timed.waits


def _load_and_fit(page: Page, path: Path, target: str, timed: Stopwatch) -> None:
    page.wait_for_timeout(3000)  # The time it takes to find a file.
    with timed("Upload and read"):
        page.locator("input[type=file]").first.set_input_files(path)
        page.get_by_role("button", name="Fit models and").wait_for()
    expect(page.get_by_role("combobox", name="Column to predict")).to_have_value(target)
    with timed("Click Fit, to the first curves"):
        page.get_by_role("button", name="Fit models and").click()
        _wait_for_curves(page)
    with timed("Then fit all six"):
        _fit_all_six(page)


def _browse(page: Page, timed: Stopwatch) -> None:
    for visit in ("first", "again"):
        for title in PAGES:
            with timed(f"Open {title}, {visit}", less=QUIET):
                go_to(page, title)
                if title == "Thresholds":
                    _wait_for_curves(page)
    go_to(page, "Compare")
    _slowest(page, "tab", "Compare's tabs, slowest", timed)
    go_to(page, "Explain")
    for model in ("Tree", "MARS", "PRIM", "HME", "Neural network", "Forest"):
        page.get_by_role("combobox", name="Model").click()
        with timed(f"Explain {model}, first picture", less=QUIET):
            page.get_by_role("option", name=model, exact=True).click()
            settle(page)
        _slowest(page, "tab", f"Explain {model}, slowest other picture", timed)
    for view in ("Which columns matter", "One column's effect", "Two columns at once"):
        with timed(f"Explain Forest: {view.lower()}", less=QUIET):
            page.get_by_role("radio", name=view).click()
            settle(page)


def _slowest(page: Page, role: str, step: str, timed: Stopwatch) -> None:
    each = Stopwatch()
    for name in page.locator(f"[role={role}]:visible").all_inner_texts()[1:]:
        with each(name, less=QUIET):
            page.locator(f"[role={role}]").filter(has_text=name).first.click()
            settle(page)
    if each.waits:
        timed.waits[step] = max(each.waits.values())


def _share(page: Page, path: Path, timed: Stopwatch) -> None:
    go_to(page, "Share")
    for step, button in (("Download the report", "Download the report"), ("Download the analysis", "Analysis file")):
        with timed(step), page.expect_download() as started:
            page.get_by_role("button", name=button).first.click()
        started.value.path()
    with timed("Upload the whole table and score it with the best model"):
        page.locator("input[type=file]").first.set_input_files(path)
        page.get_by_role("button", name="Download the scored rows").wait_for()


def _wait_for_curves(page: Page) -> None:
    page.locator(".sk-pictures .sk-marker").first.wait_for()


def _fit_all_six(page: Page) -> None:
    page.get_by_test_id("stTopNavLink").filter(has_text="Models").first.click()
    page.get_by_role("button", name="Fit all six").click()
    page.get_by_text("on validation rows").nth(6).wait_for()
