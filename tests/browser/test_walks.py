"""Four people's ways through the product, from the first screen."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.steps import click, download, go_to, pick, press, slide_to, upload, wait_for_answer, wait_for_fits
from tests.browser.exploring import shown_counts, shown_threshold
from tests.browser.steps import click_point, look, serious_violations
from tests.tables import claims


def test_a_manager_learns_what_the_model_catches_misses_and_costs(page, server):
    page.goto(server.url)
    expect(page.get_by_text("Or try a sample")).to_be_visible()
    look(page, "manager-1")
    click(page, "Explore")
    wait_for_fits(page)
    look(page, "manager-2")
    press(page, "What does that cost?")
    page.keyboard.type("100")
    page.get_by_test_id("cost-fp").fill("8")
    press(page, "Use the least-cost threshold")
    wait_for_answer(page)
    _, false_alarms, missed, caught = shown_counts(page)
    expect(page.get_by_test_id("threshold-sentence")).to_contain_text(f"{caught} of")
    expect(page.get_by_test_id("threshold-business")).to_contain_text(f"{100 * missed + 8 * false_alarms:,}")
    look(page, "manager-3")
    press(page, "Present")
    expect(page.get_by_test_id("presented-tp")).to_have_text(str(caught))
    look(page, "manager-4")


def card_payments(rows, seed):
    table = claims(rows, seed, signal=1.6, shift=-6.1)
    table.insert(0, "payment_id", np.arange(rows) + 1_000_000 * (seed + 1))
    return table.to_csv(index=False, sep=";", decimal=",").encode("cp1252")


def test_a_fraud_analyst_fits_an_alert_budget_and_scores_next_month(page, server, tmp_path):
    page.goto(server.url)
    upload(page, card_payments(6000, 0), "payments.csv")
    expect(page.get_by_text(re.compile("payment_id")).first).to_be_attached()
    click(page, "Hold out test rows")
    look(page, "analyst-1")
    click(page, "Choose models first", "link")
    click(page, "Fit all six")
    click(page, "Repeat all with")
    page.get_by_role("menuitem", name="SMOTE", exact=True).click()
    look(page, "analyst-2")
    expect(page.get_by_text("on validation rows")).to_have_count(14)
    go_to(page, "Compare")
    expect(page.get_by_text(re.compile("Too close to call|clearly ahead")).first).to_be_visible()
    look(page, "analyst-3")

    go_to(page, "Thresholds")
    wait_for_fits(page)
    press(page, "What does that cost?")
    page.get_by_test_id("amount-column").select_option("amount")
    page.get_by_test_id("volume").fill("2000")
    press(page, "Choose by rule")
    page.get_by_test_id("rule-alerts").get_by_role("button").click()
    wait_for_answer(page)
    expect(page.get_by_test_id("threshold-reason")).to_contain_text("50 alerts in 2,000")
    press(page, "Pin")
    slide_to(page, 0.3, grab=True)
    page.mouse.up()
    press(page, "Pin")
    expect(page.get_by_test_id("pins").locator("tbody tr")).to_have_count(2)
    page.get_by_test_id("pins").locator("tbody tr").first.get_by_role("button").first.click()
    wait_for_answer(page)
    threshold, counts = shown_threshold(page), shown_counts(page)
    look(page, "analyst-4")

    go_to(page, "Share")
    report = shutil.copy(download(page, "Download the report"), tmp_path / "report.html")
    go_to(page, "New rows")
    upload(page, card_payments(2000, 1), "next-month.csv")
    scored = pd.read_csv(download(page, "Download the scored rows"), sep=";", decimal=",")
    look(page, "analyst-5")
    assert list(scored["payment_id"]) == list(range(2_000_000, 2_002_000))
    assert list(scored["flagged"]) == list(scored["score"] > threshold)
    assert 25 < scored["flagged"].sum() < 75

    page.context.set_offline(True)
    page.goto(report.as_uri())
    expect(page.get_by_test_id("count-tp")).to_have_text(str(counts[3]))
    assert shown_counts(page) == counts


def test_a_researcher_guarantees_recall_by_patient_and_checks_subgroups(new_page, server):
    page = new_page(color_scheme="dark", viewport={"width": 1280, "height": 720})
    visits = claims(4500, shift=-2.2).rename(columns={"amount": "marker_ng_per_ml", "region": "site"})
    visits.insert(0, "patient_id", [f"P{number:04}" for number in np.random.default_rng(0).integers(1500, size=4500)])
    page.goto(server.url)
    upload(page, visits.replace({"fraud": "relapse", "ok": "stable"}), "visits.csv")
    click(page, "Test split", "tab")
    expect(page.get_by_role("radio", name="By group")).to_be_checked()
    look(page, "researcher-1")
    click(page, "Fit models and")
    wait_for_fits(page)
    expect(page.get_by_role("radiogroup", name="Model").get_by_role("radio")).to_have_count(3)
    press(page, "Choose by rule")
    page.get_by_text("More rules").click()
    page.get_by_label("Guaranteed recall in percent").fill("90")
    look(page, "researcher-2")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("threshold-reason")).to_contain_text("90%, with 95% confidence, chosen on reserved rows")
    wait_for_fits(page)
    _, _, missed, caught = shown_counts(page)
    assert caught / (caught + missed) > 0.9
    look(page, "researcher-3")
    click(page, "Segments", "tab")
    expect(page.get_by_test_id("segments")).to_contain_text("Nord")
    page.get_by_test_id("segments").scroll_into_view_if_needed()
    look(page, "researcher-4")
    go_to(page, "Compare")
    click(page, "Are the probabilities right?", "tab")
    expect(page.get_by_text("Share with outcome = relapse")).to_be_visible()
    look(page, "researcher-5")
    click(page, "Recalibrate")
    wait_for_fits(page)
    expect(page.get_by_text("Raw scores, before any correction")).to_be_visible()
    look(page, "researcher-6")


def test_a_student_prunes_a_regression_tree_and_compares_it(new_page, server):
    page = new_page(viewport={"width": 1024, "height": 768})
    page.goto(server.url)
    click(page, "Explore ozone")
    wait_for_fits(page)
    expect(page.get_by_role("tab", name="Size")).to_be_visible()
    look(page, "student-1")
    click(page, "Size", "tab")
    click_point(page, 0, 2)
    use = page.get_by_role("button", name="Use 3 leaves")
    expect(use).to_be_enabled()
    look(page, "student-2")
    click(page, "Use 3 leaves")
    expect(use).to_be_disabled()
    wait_for_fits(page)
    pick(page, "Model", "MARS")
    look(page, "student-3")
    click(page, "Two columns at once", "radio")
    expect(page.locator(".hm")).to_have_count(3)
    look(page, "student-4")
    go_to(page, "Thresholds")
    expect(page.get_by_text("RMSE")).to_have_count(3)
    look(page, "student-5")
    go_to(page, "Compare")
    expect(page.get_by_text(re.compile("Too close to call|clearly ahead")).first).to_be_visible()
    look(page, "student-6")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_on_the_other_pages(new_page, server, scheme):
    page = new_page(color_scheme=scheme)
    page.goto(f"{server.url}/thresholds?sample=bank_marketing&models=tree,logistic")
    wait_for_fits(page)
    found = []
    for title in ("Data", "Models", "Compare", "Explain", "Share"):
        go_to(page, title)
        if title == "Compare":
            click(page, "On equal terms", "tab")
        found += serious_violations(page, "[data-testid=stMain]")
    assert found == []
