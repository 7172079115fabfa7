import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from benchmarks.steps import download, go_to, wait_for_answer, wait_for_curves
from tests.browser.exploring import open_dashboard, shown_threshold
from tests.browser.steps import keep_picture
from tests.scores import scored_table
from tests.tables import loaded


def test_groups_are_compared_exported_and_put_in_the_report(page, new_page, server, tmp_path):
    table = scored_table()
    table["crowded"] *= np.where(table["amount"] < 10, 3, 1)
    analysis = loaded(table, scores=("crowded",))
    test = table.iloc[analysis.results()[0].rows("test")]
    open_dashboard(page, server, analysis)
    page.get_by_role("tab", name="Segments").click()
    sentence = page.get_by_test_id("segment-sentence")
    expect(sentence).to_contain_text("By region, no group")
    page.get_by_test_id("segment-column").select_option("amount")
    edges = page.get_by_label("Cut at")
    edges.fill("10,40,5")
    edges.press("Enter")
    expect(edges).to_have_accessible_description(re.compile("Put a space"))
    edges.fill("40,5; 10")
    edges.press("Enter")
    page.get_by_label("Compare with").select_option("40.5 and over")
    expect(sentence).to_contain_text(re.compile(r"Where amount is under 10, .* for 40\.5 and over"))
    page.get_by_label("In the report").check()
    wait_for_answer(page)
    keep_picture(page, "segments")

    exported = pd.read_csv(download(page, "Download CSV")).set_index("segment")
    flagged = test["crowded"] > shown_threshold(page)
    ratio = flagged[test["amount"] < 10].mean() / flagged[test["amount"] >= 40.5].mean()
    np.testing.assert_allclose(exported.at["under 10", "alert_rate_ratio"], ratio)

    said = sentence.inner_text()
    go_to(page, "Share")
    report = new_page()
    report.goto(download(page, "Download the report").rename(tmp_path / "report.html").as_uri())
    wait_for_curves(report)
    expect(report.get_by_test_id("segment-sentence")).to_have_text(said)
