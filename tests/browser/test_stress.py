import psutil
from playwright.sync_api import expect

from benchmarks.steps import click, enter, go_to, slide_to, upload, wait_for_fits
from benchmarks.tab import settle
from tests.browser.exploring import shown_counts
from tests.tables import claims


def test_five_visitors_fit_at_once_and_keep_their_own_data(new_page, server):
    tabs = {rows: new_page() for rows in (800, 1200, 1600, 2000, 2400)}
    for rows, tab in tabs.items():
        tab.goto(server.url)
        upload(tab, claims(rows, seed=rows))
    click(tabs[800], "Hold out test rows")
    for tab in tabs.values():
        expect(tab.get_by_role("button", name="Fit models and")).to_be_visible()
        settle(tab)
    for tab in tabs.values():
        tab.get_by_role("button", name="Fit models and").click()
    for rows, tab in tabs.items():
        wait_for_fits(tab)
        slide_to(tab, 0.05, grab=True)
        lenient = shown_counts(tab)
        slide_to(tab, 0.95)
        assert shown_counts(tab)[1] < lenient[1]
        tab.mouse.up()
        assert abs(sum(lenient) - rows / 4) <= 1


def test_a_refresh_keeps_a_fit_and_another_file_ends_it(page, server):
    page.goto(f"{server.url}/models?sample=flight_cancellations&models=forest")
    enter(page, "Trees", 10_000)
    click(page, "Apply and fit")
    page.reload()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    earlier = page.url
    go_to(page, "Data")
    click(page, "Open another table")
    upload(page, claims(400))
    expect(page.get_by_text("400 rows, 4 columns")).to_be_visible()
    click(page, "Hold out test rows")
    click(page, "Fit models and")
    wait_for_fits(page)
    assert sum(shown_counts(page)) == 100

    process = psutil.Process(server.process.pid)
    assert any(process.cpu_percent(0.5) < 10 for _ in range(120)), "the server falls idle"
    page.goto(earlier)
    expect(page.get_by_text("Trees: 10,000")).to_be_visible()
    settle(page)
    assert page.get_by_text("on validation rows").count() == 0
    click(page, "Remove")
