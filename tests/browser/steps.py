"""What a user does in the dashboard."""

import os
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.driving import settle
from tests.browser.exploring import wait_for_curves


def upload(page, data, name="claims.csv"):
    """Hand a DataFrame or bytes to the first file box in view."""
    content = data if isinstance(data, bytes) else data.to_csv(index=False).encode()
    box = page.get_by_test_id("stFileUploaderDropzone").filter(visible=True).first
    box.locator("input").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})


def click(page, name, role="button"):
    page.get_by_role(role, name=name).filter(visible=True).first.click()
    settle(page)


def pick(page, label, option):
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).first.click()
    return Path(started.value.path()).read_bytes()


def wait_for_fits(page):
    wait_for_curves(page)
    expect(page.get_by_text("Still fitting")).to_be_hidden()
    settle(page)


def fit_upload(page, server, data):
    page.goto(server.url)
    upload(page, data)
    click(page, "Fit models and")
    wait_for_fits(page)


def look(page, step):
    """Check that nothing has gone wrong. With SKEWLENS_SCREENSHOTS naming a folder, keep a picture of the step."""
    settle(page)
    assert page.locator("[data-testid=stException], [data-testid=stAlertContentError]").all_inner_texts() == []
    if folder := os.environ.get("SKEWLENS_SCREENSHOTS"):
        page.wait_for_timeout(1200)
        page.screenshot(path=Path(folder) / f"{step}.png")
