from contextlib import suppress

import pandas as pd
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix

from benchmarks.driving import Server
from benchmarks.steps import (
    click,
    download,
    enter,
    go_to,
    press,
    slide_to,
    upload,
    wait_for_answer,
    wait_for_curves,
    wait_for_fits,
)
from benchmarks.tab import settle
from engine.analysis.saving import restore
from engine.errors import InputError
from engine.storage.store import AnalysisFolder
from tests.browser.exploring import shown_counts, shown_threshold
from tests.browser.steps import fit_upload, look
from tests.tables import claims


def open_saved_list(page):
    settle(page)
    page.locator(".st-key-saved-list summary").click()


def wait_until_saved(page, server, is_complete):
    """Saving goes on in the background, after the page has answered."""
    settle(page)
    analysis_id = page.url.partition("analysis=")[2]
    for _ in range(1800):
        with suppress(InputError), AnalysisFolder(server.home, analysis_id).reading() as saved:
            if is_complete(restore(saved, "The analysis")):
                return
        page.wait_for_timeout(100)
    raise AssertionError("The change was never saved.")


def test_from_a_csv_to_counts_that_equal_scikit_learns_while_the_pointer_is_down(page, server):
    fit_upload(page, server, claims(2000))
    go_to(page, "Share")
    scores = pd.read_csv(download(page, "Scores")).query("part == 'test'")
    go_to(page, "Thresholds")
    wait_for_fits(page)
    for model in ("Tree", "Forest"):
        page.get_by_role("radio", name=model, exact=True).check()
        wait_for_answer(page)
        seen = set()
        for place in (0.1, 0.5, 0.9):
            slide_to(page, place, grab=not seen)
            flagged = scores[model] > shown_threshold(page)
            assert shown_counts(page) == list(confusion_matrix(scores["actual"], flagged).ravel())
            seen.add(flagged.sum())
        page.mouse.up()
        assert len(seen) == 3


def test_variants_are_edited_cancelled_and_never_stale(page, server):
    page.goto(f"{server.url}/models?sample=flight_cancellations&models=forest")
    fitted = page.get_by_text("on validation rows")
    expect(fitted).to_have_count(1)
    enter(page, "Name", "Huge")
    enter(page, "Trees", 10_000)
    click(page, "Add as a new variant")
    click(page, "Cancel")
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    enter(page, "Trees", 5)
    click(page, "Apply and fit")
    expect(fitted).to_have_count(2)
    click(page, "Remove")
    expect(fitted).to_have_count(1)

    go_to(page, "Data")
    click(page, "Test split", "tab")
    enter(page, "Test rows", 50)
    click(page, "Open another table")
    upload(page, b"a,b\n1,2\n3,4,5,6\n7,8\n", "ragged.csv")
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("ine 3")
    page.keyboard.press("Escape")
    go_to(page, "Thresholds")
    wait_for_fits(page)
    expect(page.get_by_role("radio", name="Huge")).to_be_checked()
    assert 9000 < sum(shown_counts(page)) < 11_000


def test_an_analysis_outlives_the_server_and_every_page_opens_by_its_address(page, new_page, server, tmp_path):
    with Server(tmp_path) as own:
        page.goto(f"{own.url}/thresholds?sample=bank_marketing&models=tree,logistic")
        wait_for_fits(page)
        press(page, "What does that cost?")
        page.keyboard.type("40")
        press(page, "Use the least-cost threshold")
        press(page, "Pin")
        wait_for_answer(page)
        expect(page.get_by_test_id("pins")).to_contain_text("Least cost")
        counts, pins, query = shown_counts(page), page.get_by_test_id("pins").inner_text(), page.url.partition("?")[2]
        go_to(page, "Share")
        with page.expect_download() as started:
            click(page, "Analysis file")
        assert started.value.suggested_filename == "bank-marketing-analysis.skewlens"
        archive = started.value.path().read_bytes()
        wait_until_saved(page, own, lambda saved: saved.decisions.pins)
        page.close()

    def assert_intact(tab):
        wait_for_curves(tab)
        assert (shown_counts(tab), tab.get_by_test_id("pins").inner_text()) == (counts, pins)

    with own:
        tab = new_page()
        for path, words in (
            ("explain", "Which columns matter"),
            ("compare", "Brier score"),
            ("share", "Send the report"),
            ("models", "Apply and fit"),
            ("", "Column to predict"),
            ("thresholds", "Pin"),
        ):
            tab.goto(f"{own.url}/{path}?{query}")
            expect(tab.get_by_text(words).first).to_be_attached()
            look(tab, f"link-{path}")
        assert_intact(tab)

    tab.goto(server.url)
    open_saved_list(tab)
    tab.locator(".st-key-saved-list input[type=file]").set_input_files(
        {"name": "bank.skewlens", "mimeType": "application/zip", "buffer": archive}
    )
    assert_intact(tab)


def test_the_list_of_analyses_is_for_the_person_at_the_machine_only(page, new_page, tmp_path):
    with Server(tmp_path, "--server.allowedHosts=127.0.0.1", "--server.allowedHosts=skewlens.example") as shared:
        page.goto(f"{shared.url}/?sample=ozone&models=logistic")
        wait_until_saved(page, shared, lambda saved: saved.basis.table is not None)
        page.reload()
        expect(page.get_by_text("Saved analyses (1)")).to_be_visible()
        visitor = new_page()
        visitor.goto(shared.url)
        open_saved_list(visitor)
        expect(visitor.get_by_text("This server is shared")).to_be_visible()
        assert visitor.get_by_role("button", name="Delete").count() == 0


def test_saved_analyses_are_named_reopened_and_deleted(page, new_page, server):
    page.goto(f"{server.url}/share?sample=ozone&models=logistic")
    enter(page, "Name", "Summer of 1973")
    wait_until_saved(page, server, lambda saved: saved.title == "Summer of 1973")
    address = page.url
    later = new_page()
    for action in ("Open", "Delete"):
        later.goto(server.url)
        open_saved_list(later)
        entry = later.get_by_test_id("stHorizontalBlock").filter(has_text="Summer of 1973")
        entry.get_by_role("button", name=action).click()
        if action == "Open":
            expect(later.get_by_text("Predicting ozone")).to_be_visible()
    click(later, "Delete for good")
    later.goto(address)
    expect(later.get_by_text("There is no analysis at that link")).to_be_visible()
