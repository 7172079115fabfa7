import numpy as np
from playwright.sync_api import expect

from benchmarks.driving import go_to, settle
from tests.data.tables import claims

CLAIMS = claims()


def upload(page, content, name="claims.csv"):
    data = content if isinstance(content, bytes) else content.to_csv(index=False).encode()
    page.locator("input[type=file]").first.set_input_files({"name": name, "mimeType": "text/csv", "buffer": data})


def choose(page, label, option):
    page.get_by_role("combobox", name=label).fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def tick(page, row):
    """Toggle a 'Use' box in the grid of columns, which is drawn on a canvas."""
    grid = page.get_by_test_id("stDataFrame").first
    grid.scroll_into_view_if_needed()
    settle(page)
    box = grid.bounding_box()
    page.mouse.click(box["x"] + 8, box["y"] + 35 * (row + 1.5), delay=100)
    expect(grid.locator("td[aria-selected=true]")).to_have_count(1)
    expect(grid.locator(":focus")).to_have_count(1)
    page.keyboard.press("Space")


def test_one_click_leads_from_a_sample_to_the_slider(server, page):
    page.goto(server.url)
    page.get_by_role("button", name="Explore clients").click()
    expect(page.get_by_test_id("threshold-slider")).to_be_visible()


def test_choices_about_an_upload_survive_other_pages_a_refresh_and_a_bad_file(server, page):
    page.goto(server.url)
    upload(page, CLAIMS.assign(claim_id=np.arange(300), opened=["01/02/2024", "03/04/2024"] * 150))
    expect(page.get_by_text("30 of 300 rows have outcome = fraud")).to_be_visible()
    expect(page.get_by_text("'claim_id' is not used")).to_be_visible()

    page.get_by_role("button", name="Day first").click()
    expect(page.get_by_text("Which is right?")).to_be_hidden()
    tick(page, 4)
    expect(page.get_by_text("5 columns used as predictors.")).to_be_visible()

    choose(page, "Column to predict", "age")
    page.get_by_text("Above a limit").click()
    page.get_by_label("Positive when above").fill("70")
    page.keyboard.press("Enter")
    event = page.get_by_text(f"{(CLAIMS.age > 70).sum()} of 300 rows have age above 70")
    expect(event).to_be_visible()

    go_to(page, "Share")
    go_to(page, "Data")
    expect(event).to_be_visible()
    page.reload()
    expect(page.get_by_label("Positive when above")).to_have_value("70")

    page.get_by_role("button", name="Open another table").click()
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(
        {"name": "ragged.csv", "mimeType": "text/csv", "buffer": b"a,b\n1,2\n3,4,5\n6,7\n"}
    )
    expect(page.get_by_text("Line 3 of ragged.csv has 3 cells")).to_be_visible()
    expect(event).to_be_visible()


def test_a_refused_file_can_be_read_another_way_and_its_own_scores_explored(server, page):
    page.goto(server.url)
    scored = CLAIMS[["amount", "outcome"]].replace("fraud", "不正、疑い")
    upload(page, scored.to_csv(index=False).encode("cp932"))
    expect(page.get_by_text("name its encoding")).to_be_visible()
    choose(page, "Encoding", "Japanese (Shift JIS)")
    expect(page.get_by_text("30 of 300 rows have outcome = 不正、疑い")).to_be_visible()

    choose(page, "Scores you already have", "amount")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Explore thresholds").click()
    expect(page.get_by_test_id("threshold-slider")).to_be_visible()
