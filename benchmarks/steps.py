"""What a user does in the dashboard. Each step waits for what it needs, and returns once the page has answered."""

import re
from pathlib import Path
from typing import Any

import pandas as pd
from playwright.sync_api import Locator, Page, expect

from .tab import settle


def go_to(page: Page, title: str) -> None:
    _ready(page, page.get_by_test_id("stTopNavLink").filter(has_text=title)).click()
    path = "/" if title == "Data" else f"/{title.lower().replace(' ', '-')}"
    page.wait_for_function("path => location.pathname === path", arg=path)
    settle(page)


def click(page: Page, name: str | re.Pattern[str], role: Any = "button") -> None:
    _ready(page, page.get_by_role(role, name=name)).click()
    settle(page)


def pick(page: Page, label: str, option: str) -> None:
    """Choose from a drop-down list, by typing, since a long list draws only the options in view."""
    box = _ready(page, page.get_by_role("combobox", name=label))
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def enter(page: Page, label: str, value: object) -> None:
    """Type into a field for text or a number."""
    field = _ready(page, page.get_by_role("textbox", name=label).or_(page.get_by_role("spinbutton", name=label)))
    field.fill(str(value))
    field.press("Enter")
    settle(page)


def upload(page: Page, data: Path | bytes | pd.DataFrame, name: str = "claims.csv") -> None:
    """Hand a file to the first file box in view. What comes of it is for the caller to wait for."""
    field = _ready(page, page.get_by_test_id("stFileUploaderDropzone")).locator("input:enabled")
    if isinstance(data, Path):
        field.set_input_files(data)
    else:
        content = data if isinstance(data, bytes) else data.to_csv(index=False).encode()
        field.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def download(page: Page, name: str) -> Path:
    with page.expect_download() as started:
        _ready(page, page.get_by_role("button", name=name)).click()
    return started.value.path()


def wait_for_curves(page: Page) -> None:
    page.locator(".sk-pictures .sk-marker").first.wait_for()


def wait_for_answer(page: Page) -> None:
    """Until the server has confirmed everything that was done in the explorer."""
    page.locator(".sk-explorer:not([data-waiting]) .sk-body[aria-busy=false]").wait_for(state="attached")


def wait_for_fits(page: Page) -> None:
    """Until a page that shows results has them all, so that none can arrive and redraw it."""
    settle(page)
    expect(page.locator("[class*=st-key-fits-] [data-testid=stProgress]")).to_have_count(0)
    settle(page)
    if page.url.partition("?")[0].endswith("/thresholds") and not page.get_by_test_id("stMetric").count():
        wait_for_answer(page)
        wait_for_curves(page)


def fit_all_six(page: Page) -> None:
    go_to(page, "Models")
    click(page, "Fit all six")
    page.get_by_text("on validation rows").nth(7).wait_for()


def press(page: Page, name: str) -> None:
    """A button of the explorer, which answers at once."""
    page.get_by_role("button", name=name, exact=True).click()


def slide_to(page: Page, place: float, *, grab: bool = False) -> None:
    """Move the pointer to a share of the slider's length, and press it there if `grab`."""
    slider = page.get_by_test_id("threshold-slider")
    if grab:
        slider.hover()  # Waits until it is in view, still and uncovered.
    box = slider.bounding_box()
    assert box is not None
    page.mouse.move(box["x"] + place * box["width"], box["y"] + box["height"] / 2)
    if grab:
        page.mouse.down()


def _ready(page: Page, candidates: Locator) -> Locator:
    """The first in view, once the run that draws it is over: until then it may be replaced or moved."""
    first = candidates.filter(visible=True).first
    first.wait_for()
    settle(page)
    return first
