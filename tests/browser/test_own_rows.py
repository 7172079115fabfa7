import numpy as np
from playwright.sync_api import expect

from benchmarks.steps import click, enter, pick, upload
from tests.browser.steps import look
from tests.data.tables import claims


def marked(rows, positives, seed):
    frame = claims(rows, positives, seed)
    is_fraud = frame.outcome == "fraud"
    return frame.assign(outcome=np.where(is_fraud, "x", ""), weight=np.where(is_fraud, 1, 9), week=frame.index // 10)


def test_buttons_settle_blanks_and_weights_and_the_user_brings_test_rows(server, page):
    page.goto(server.url)
    upload(page, marked(300, 30, 0))
    click(page, "Blank means no")
    expect(page.get_by_role("checkbox", name="Count empty cells as negative")).to_be_checked()
    click(page, "Test split", "tab")
    expect(page.get_by_text("10-fold cross-validation")).to_be_visible()
    look(page, "test-rows-1")
    click(page, "Weight the rows by it")
    expect(page.get_by_text("30 of 300 rows have outcome = x: 1.2%, weighted by weight")).to_be_visible()

    pick(page, "Judge the models on", "The rows from a date on")
    pick(page, "Time column", "week")
    enter(page, "First value of the test rows", 20)
    expect(page.get_by_text("Also learn from the latest training rows")).to_be_visible()

    pick(page, "Judge the models on", "A second file")
    upload(page, marked(100, 12, 1), "june.csv")
    expect(page.get_by_text("42 of 400 rows have outcome = x")).to_be_visible()
    page.reload()
    click(page, "Test split", "tab")
    expect(page.get_by_text("The test rows are those of june.csv")).to_be_visible()
    look(page, "test-rows-2")
