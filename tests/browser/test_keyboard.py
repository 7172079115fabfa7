"""From the first screen to a report without a pointer."""

import re

from playwright.sync_api import expect

from benchmarks.steps import wait_for_answer, wait_for_fits
from benchmarks.tab import settle
from tests.browser.exploring import shown_threshold
from tests.browser.steps import tick
from tests.tables import claims


def tab_to(page, role, name, key="Tab"):
    """Fails if the control is left out of the order of tabbing, or if something on the way keeps the focus."""
    target = page.get_by_role(role, name=name).filter(visible=True).first
    target.wait_for()
    settle(page)
    target = target.element_handle()
    for _ in range(80):
        if target.evaluate("target => target === document.activeElement"):
            return
        page.keyboard.press(key)
    raise AssertionError(f"{key} does not lead to the {role} {name}")


def use(page, role, name, key="Tab"):
    tab_to(page, role, name, key)
    page.keyboard.press("Enter")
    settle(page)


def test_the_main_job_needs_no_pointer_on_a_tablet_in_the_dark(new_page, server):
    page = new_page(color_scheme="dark", viewport={"width": 820, "height": 1100})
    page.goto(server.url)
    with page.expect_file_chooser() as asked:
        use(page, "button", "Upload")
    content = claims().to_csv(index=False).encode()
    asked.value.set_files({"name": "claims.csv", "mimeType": "text/csv", "buffer": content})
    expect(page.get_by_text("3 columns used as predictors.")).to_be_visible()
    tick(page, 1)
    expect(page.get_by_text("2 columns used as predictors.")).to_be_visible()

    use(page, "link", "Choose models first", "Shift+Tab")
    expect(page.get_by_text("on validation rows")).to_have_count(3)
    tab_to(page, "tab", "Settings")
    page.keyboard.press("End")
    expect(page.get_by_role("button", name="Tune")).to_be_visible()
    use(page, "button", "Linear", "Shift+Tab")
    expect(page.get_by_role("tab", name="Settings")).to_have_attribute("aria-selected", "true")
    expect(page.get_by_text("on validation rows")).to_have_count(4)

    use(page, "button", "Explore thresholds", "Shift+Tab")
    wait_for_fits(page)
    before = shown_threshold(page)
    tab_to(page, "slider", "Threshold")
    page.keyboard.press("PageUp")
    wait_for_answer(page)
    threshold = shown_threshold(page)
    assert threshold > before

    use(page, "link", "Compare", "Shift+Tab")
    expect(page.get_by_text(re.compile("Too close to call|clearly ahead|are tied")).first).to_be_visible()
    use(page, "link", "Share")
    with page.expect_download() as started:
        use(page, "button", "Download the report")
    assert f"flag scores above {threshold}" in started.value.path().read_text(encoding="utf-8")
