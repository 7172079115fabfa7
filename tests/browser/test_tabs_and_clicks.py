"""Double clicks, second tabs, a silent server and many uploads."""

import psutil
from playwright.sync_api import expect

from benchmarks.driving import Server
from benchmarks.steps import click, download, go_to, press, upload, wait_for_answer, wait_for_curves
from benchmarks.tab import settle
from engine.training.variant import Variant
from tests.browser.exploring import open_dashboard, type_threshold
from tests.browser.steps import look
from tests.scores import SCORE_COLUMNS, scored_table
from tests.tables import claims, fitted, loaded


def cards(page):
    return page.locator("[class*=st-key-card-]:has(button:has-text('Remove')) strong")


def remove_button(page, name):
    return page.locator("[class*=st-key-card-]").filter(has_text=name).get_by_role("button", name="Remove")


def test_a_double_click_or_a_stale_tab_changes_one_model_and_removal_can_be_undone(new_page, server):
    first, second = new_page(), new_page()
    lines = (Variant(name, "logistic", {"alpha": place + 1}) for place, name in enumerate(["One", "Two", "Three"]))
    open_dashboard(first, server, fitted(claims(300), *lines))
    go_to(first, "Models")
    second.goto(first.url)
    expect(cards(second)).to_have_count(3)

    remove_button(first, "One").click()
    settle(first)
    remove_button(second, "One").click()
    settle(second)
    expect(cards(second)).to_have_text(["Two", "Three"])
    look(first, "removed")
    click(first, "Undo")
    expect(cards(first)).to_have_text(["One", "Two", "Three"])

    # Slowly enough for the page to be redrawn between its halves.
    for button in (remove_button(first, "Two"), first.get_by_role("button", name="Linear")):
        button.click()
        settle(first)
        first.mouse.down(click_count=2)
        first.mouse.up(click_count=2)
        settle(first)
    expect(cards(first)).to_have_text(["One", "Three", "Linear"])


def test_pins_and_downloads_are_of_what_their_own_tab_shows(new_page, server):
    first, second = new_page(), new_page()
    open_dashboard(first, server, loaded(scored_table(), scores=SCORE_COLUMNS))
    type_threshold(first, 0.15)
    wait_for_answer(first)
    second.goto(first.url)
    wait_for_curves(second)
    type_threshold(second, 0.4)
    wait_for_answer(second)
    first.get_by_role("button", name="Pin", exact=True).dblclick()
    wait_for_answer(first)
    expect(first.get_by_test_id("pins").locator("tbody button.sk-link")).to_have_text(["crowded at 0.15"])
    expect(first.get_by_text("Not saved yet")).to_have_count(0)

    go_to(first, "Share")
    type_threshold(second, 0.3)
    wait_for_answer(second)
    assert "flag scores above 0.4<" in download(first, "Download the report").read_text()


def test_one_unreadable_cost_holds_up_no_other(page, server):
    open_dashboard(page, server, loaded(scored_table(), scores=SCORE_COLUMNS))
    page.get_by_role("tab", name="Costs").click()
    page.get_by_test_id("base-rate").fill("250")
    page.get_by_test_id("cost-fn").fill("40")
    page.keyboard.press("Tab")
    wait_for_answer(page)
    page.reload()
    page.get_by_role("tab", name="Costs").click()
    expect(page.get_by_test_id("cost-fn")).to_have_value("40")


def test_memory_levels_off_and_a_pin_says_when_it_is_not_saved(page, tmp_path):
    table, used = claims(100_000).assign(**{f"note {n}": "x" * 30 for n in range(4)}), []
    data = table.to_csv(index=False).encode()
    with Server(tmp_path, MALLOC_ARENA_MAX="1") as server:
        page.goto(server.url)
        for number in range(7):
            if number:
                click(page, "Open another table")
            (file := tmp_path / f"claims {number}.csv").write_bytes(data)
            upload(page, file)
            page.get_by_role("heading", name=f"claims {number}").wait_for()
            settle(page)
            used.append(psutil.Process(server.process.pid).memory_info().rss)
        assert min(used[-2:]) - used[2] < 2 * len(data)

        open_dashboard(page, server, loaded(scored_table(), scores=SCORE_COLUMNS))
        folder = tmp_path / "analyses" / page.url.rpartition("=")[2]
        (folder / ".lock").unlink(missing_ok=True)
        (folder / ".lock").mkdir()  # As root, no permission would stop the save.
        press(page, "Pin")
        expect(page.get_by_text("The latest changes are not saved")).to_be_visible()
        expect(page.get_by_text("Not saved yet")).to_have_count(1)
        (folder / ".lock").rmdir()
        type_threshold(page, 0.3)
        expect(page.get_by_text("not saved")).to_have_count(0)
    press(page, "Pin")
    expect(page.get_by_text("Not saved yet")).to_have_count(1)
    expect(page.get_by_text("The server has not answered")).to_be_visible()
