import re

import pandas as pd
from playwright.sync_api import expect

from benchmarks.steps import click, download, go_to, upload, wait_for_fits
from tests.browser.exploring import shown_counts
from tests.browser.steps import fit_upload, look, serious_violations
from tests.tables import claims


def test_a_misread_file_is_mended_judged_explored_and_chooses_the_threshold(page, server):
    fit_upload(page, server, claims(2000))
    go_to(page, "New rows")
    july = claims(1500, seed=1, signal=0, shift=-2)
    upload(page, july.assign(amount=july["amount"] * 100), "july.csv")
    click(page, "Divide it by 100")
    expect(page.get_by_role("heading", name=re.compile("Recall fell from .* more than luck"))).to_be_visible()
    look(page, "new-rows")
    assert serious_violations(page, "[data-testid=stMain]") == []
    click(page, "Choose the threshold again")
    click(page, "Use 0")
    page.reload()
    expect(page.get_by_text("These rows chose the threshold")).to_be_visible()
    scored = pd.read_csv(download(page, "Download the scored rows"))
    click(page, "Explore these rows")
    expect(page.get_by_test_id("threshold-reason")).to_contain_text("july.csv")
    wait_for_fits(page)
    assert shown_counts(page) == list(pd.crosstab(scored["outcome"] == "fraud", scored["flagged"]).to_numpy().flat)
    go_to(page, "Compare")
    expect(page.get_by_role("radio", name="july.csv rows")).to_be_checked()
    look(page, "new-rows-compared")
