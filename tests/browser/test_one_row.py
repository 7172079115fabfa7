"""From a matrix cell to one row's card, and from a search to a what-if and the report."""

import pandas as pd
from playwright.sync_api import expect

from benchmarks.steps import click
from benchmarks.tab import settle
from engine.analysis.library import Library, Visit
from tests.browser.steps import look
from tests.tables import claims, fitted


def open_first_row(page, within):
    """The grid is a canvas, and takes a click only where it has noticed the pointer."""
    grid = within.get_by_test_id("stDataFrame")
    grid.scroll_into_view_if_needed()
    for nudge in range(100):
        if not grid.count() or within.get_by_role("button", name="Back to the rows").count():
            break
        box = grid.bounding_box()
        page.mouse.move(box["x"] + 36 + nudge % 2, box["y"] + 53)
        page.wait_for_timeout(150)
        page.mouse.down()
        page.mouse.up()
        page.wait_for_timeout(150)
        settle(page)


def test_a_row_is_found_edited_reported_and_reached_from_its_cell(server, page):
    table = claims().assign(claim_id=[f"C-{number:04}" for number in range(1200)])
    table.loc[::2, "region"] = "=1+1"
    analysis = Library(server.home).add(fitted(table, "logistic").state, Visit())
    analysis.flush()
    result = analysis.state.result()
    page.goto(f"{server.url}/explain?analysis={analysis.id}")
    click(page, "One row", "radio")
    page.get_by_label("Find a row").fill("c-0042")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Row 42, claim_id C-0042")).to_be_visible()
    with page.expect_request("**/what-if/*") as asked:
        page.get_by_role("textbox", name="amount").fill("many")
    address = asked.value.url
    bad = [(address + "x", "{}"), (address, "["), (address, '{"amount": 1}'), (address, "x" * 200_000)]
    assert [page.request.post(url, data=body.encode()).status for url, body in bad] == [404, 400, 400, 413]
    expect(page.get_by_test_id("what-if-answer")).to_have_text("'amount' takes a number, not 'many'.")
    page.get_by_role("textbox", name="amount").fill("2,500")
    score = result.score(result.dataset.X.iloc[[42]].assign(amount=2500.0))[0]
    expect(page.get_by_text("With these changes")).to_contain_text(f"scores it {score:.3g},")
    promised = page.get_by_text("it would score").first.inner_text().split("would score ")[1].split()[0]
    page.get_by_role("button", name="Try it").first.click()
    expect(page.get_by_text("With these changes")).to_contain_text(f"scores it {promised}")
    page.get_by_text("Add to the report").click()
    expect(page.get_by_text("Row 42, claim_id C-0042, under logistic")).to_be_visible()

    missed = int(page.get_by_test_id("count-fn").inner_text())
    page.get_by_test_id("count-fn").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download these rows").click()
    rows = pd.read_csv(download.value.path())
    assert len(rows) == missed
    assert (rows["outcome"] == "fraud").all()
    assert "'=1+1" in set(rows["region"])
    settle(page)
    open_first_row(page, dialog := page.get_by_role("dialog"))
    expect(dialog).to_contain_text(f"claim_id {rows['claim_id'][0]}")
    expect(dialog).to_contain_text(": missed.")
    look(page, "one-row")
