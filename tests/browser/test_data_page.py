import numpy as np
from playwright.sync_api import expect

from benchmarks.steps import click, enter, go_to, pick, upload
from benchmarks.tab import settle
from tests.browser.steps import tick
from tests.data.tables import claims

CLAIMS = claims()


def test_one_click_leads_from_a_sample_to_the_slider(server, page):
    page.goto(server.url)
    click(page, "Explore clients")
    expect(page.get_by_test_id("threshold-slider")).to_be_visible()


def test_choices_about_an_upload_survive_other_pages_a_refresh_and_a_bad_file(server, page):
    page.goto(server.url)
    upload(page, CLAIMS.assign(claim_id=np.arange(300), opened=["01/02/2024", "03/04/2024"] * 150))
    expect(page.get_by_text("30 of 300 rows have outcome = fraud")).to_be_visible()
    expect(page.get_by_text("'claim_id' is not used")).to_be_visible()

    settle(page)
    grid = page.get_by_test_id("stDataFrame").element_handle()
    page.get_by_role("button", name="Day first").press("Enter")
    expect(page.get_by_text("Which is right?")).to_be_hidden()
    settle(page)
    place = grid.bounding_box()
    assert place is not None, "the grid is not built anew, which would lose a click or the keyboard's place"
    tick(page, 4)
    expect(page.get_by_text("5 columns used as predictors.")).to_be_visible()
    settle(page)
    assert grid.bounding_box() == place, "the next box stays under the pointer"

    pick(page, "Column to predict", "age")
    click(page, "Above a limit", "radio")
    enter(page, "Positive when above", 70)
    event = page.get_by_text(f"{(CLAIMS.age > 70).sum()} of 300 rows have age above 70")
    expect(event).to_be_visible()

    go_to(page, "Share")
    go_to(page, "Data")
    expect(event).to_be_visible()
    page.reload()
    expect(page.get_by_label("Positive when above")).to_have_value("70")

    click(page, "Open another table")
    upload(page, b"a,b\n1,2\n3,4,5\n6,7\n", "ragged.csv")
    expect(page.get_by_text("Line 3 of ragged.csv has 3 cells")).to_be_visible()
    expect(event).to_be_visible()


def test_a_refused_file_can_be_read_another_way_and_its_own_scores_explored(server, page):
    page.goto(server.url)
    scored = CLAIMS[["amount", "outcome"]].replace("fraud", "不正、疑い")
    upload(page, scored.to_csv(index=False).replace("\n", "\n1,2,3\n", 1).encode("cp932"))
    expect(page.get_by_text("mend or drop that line")).to_be_visible()
    page.get_by_role("textbox", name="Drop rows").fill("2")
    page.keyboard.press("Enter")
    click(page, "不正、疑い (Japanese)")
    expect(page.get_by_text("30 of 300 rows have outcome = 不正、疑い")).to_be_visible()

    pick(page, "Scores you already have", "amount")
    page.keyboard.press("Escape")
    click(page, "Explore thresholds")
    expect(page.get_by_test_id("threshold-slider")).to_be_visible()
