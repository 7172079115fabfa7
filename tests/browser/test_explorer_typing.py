import re

from playwright.sync_api import expect

from benchmarks.steps import press, wait_for_answer, wait_for_curves
from tests.browser.exploring import open_dashboard, shown_threshold, type_threshold
from tests.browser.steps import keep_picture
from tests.scores import scored_table
from tests.tables import loaded


def enter(page, name, text):
    field = page.get_by_test_id(name)
    field.fill(text)
    field.press("Tab")
    wait_for_answer(page)
    return field


def test_numbers_are_read_one_way_and_costs_take_shares(page, server):
    table = scored_table().assign(points=lambda rows: 2 * rows["points"])
    analysis = loaded(table, scores=("points", "crowded"))
    open_dashboard(page, server, analysis)
    page.get_by_role("radio", name="points").check()
    for text, remark in (("1,500", "not 1.5|^$"), ("5%", "not a percentage"), ("high", "not a number")):
        type_threshold(page, text)
        assert shown_threshold(page) == 1500
        expect(page.get_by_test_id("threshold-value")).to_have_accessible_description(re.compile(remark))
    page.get_by_role("radio", name="crowded").check()
    for text, value in (("0,5", 0.5), ("0,125", 0.125), ("1%", 0.01)):
        type_threshold(page, text)
        assert shown_threshold(page) == value

    page.get_by_role("tab", name="Costs").click()
    unreadable = enter(page, "cost-tp", "lots")
    expect(page.get_by_label("Count costs")).not_to_be_checked()
    expect(enter(page, "cost-fn", "1,500")).to_have_accessible_description("Read as 1500, not 1.5.")
    page.get_by_test_id("amount-column").select_option("amount")
    for name, text in (("cost-fn-share", "45%"), ("cost-fp-share", "8,5"), ("cost-fp", "0")):
        enter(page, name, text)
    test = table.iloc[analysis.results()[0].rows("test")]
    flagged, fraud = test["crowded"] > 0.01, test["outcome"] == "fraud"
    cost = sum(1500 + 0.45 * test["amount"][fraud & ~flagged]) + 0.085 * sum(test["amount"][flagged & ~fraud])
    expect(page.get_by_test_id("cost-here")).to_have_text(f"{cost:,.0f}")
    enter(page, "base-rate", "0,5")
    enter(page, "volume", "4 000")
    expect(page.get_by_test_id("threshold-business")).to_contain_text("among 4,000 rows with 0.5% positive")
    expect(unreadable).to_have_accessible_description(re.compile("not a number"))
    keep_picture(page, "typed-costs")

    page.get_by_label("Count costs").uncheck()
    wait_for_answer(page)
    page.reload()
    wait_for_curves(page)
    expect(page.get_by_test_id("threshold-business")).not_to_contain_text("costs")
    press(page, "What does that cost?")
    expect(page.get_by_test_id("cost-fp-share")).to_have_value("8.5")

    press(page, "Choose by rule")
    for text, expected in (("120", None), ("62,5%", "Recall at least 62.5%")):
        page.get_by_label("Recall in percent", exact=True).fill(text)
        page.keyboard.press("Enter")
        shown = page.get_by_test_id("threshold-reason" if expected else "rule-recall")
        expect(shown).to_contain_text(expected or "from 0% to 100%")
