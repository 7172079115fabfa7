import re

from playwright.sync_api import expect

from benchmarks.steps import click, wait_for_fits
from benchmarks.tab import settle
from tests.browser.steps import click_point


def test_a_tree_folds_zooms_explains_a_leaf_and_takes_a_picked_size(server, page):
    page.goto(f"{server.url}/explain?sample=bank_marketing&models=tree")
    picture = page.get_by_test_id("tree-picture")
    wait_for_fits(page)
    leaves, flagged = map(
        int, re.search(r"(\d+) leaves.*flags (\d+)", page.get_by_text("Follow a row").inner_text()).groups()
    )
    picture.get_by_role("button", name="Unfold all").click()
    expect(picture.locator(".card.end")).to_have_count(leaves)
    expect(picture.locator(".card[data-verdict=flagged]")).to_have_count(flagged)

    root = picture.locator(".card").first
    width = root.bounding_box()["width"]
    picture.get_by_role("button", name="Zoom in").click()
    assert root.bounding_box()["width"] > 1.2 * width
    picture.locator(".fold").first.press("Enter")
    expect(picture.locator(".card")).to_have_count(1)
    page.keyboard.press("Enter")

    leaf = picture.locator(".card[data-verdict=flagged]").first
    label, rows = leaf.locator(".label").inner_text(), leaf.locator(".facts span").inner_text().split()[0]
    leaf.click()
    expect(page.get_by_role("dialog")).to_contain_text(label)
    expect(page.get_by_role("dialog")).to_contain_text(f"of {rows} training rows")
    expect(page.get_by_role("dialog")).to_contain_text("so these rows are flagged")
    click(page, "Close")

    click(page, "Size", "tab")
    click_point(page, 1, 1)
    use = page.get_by_role("button", name=re.compile(r"Use \d+ leaves"))
    expect(use).to_be_enabled()
    settle(page)
    picked = int(use.inner_text().split()[1])
    assert picked < leaves
    use.click()
    expect(page.get_by_role("button", name="Let cross-validation choose")).to_be_visible()
    click(page, "Tree", "tab")
    expect(page.get_by_text("Follow a row")).to_contain_text(f"one of {picked} leaves")
