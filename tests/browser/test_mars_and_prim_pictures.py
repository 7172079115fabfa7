import re

from playwright.sync_api import expect

from benchmarks.steps import click
from benchmarks.tab import settle
from tests.browser.steps import click_point


def test_mars_shows_curves_surfaces_and_its_equation_and_takes_a_picked_size(server, page):
    page.goto(f"{server.url}/explain?sample=telecom_churn&models=mars")
    expect(page.locator(".annotation-text", has_text="number_customer_service_calls")).to_be_visible()
    click(page, "Interactions", "tab")
    expect(page.locator(".heatmaplayer image").first).to_be_visible()

    click(page, "Size", "tab")
    click_point(page, 0, 3)
    click(page, "Use 4 terms")
    expect(page.get_by_role("button", name="Choose the size automatically")).to_be_visible()
    click(page, "Equation", "tab")
    equation = page.get_by_test_id("stCode")
    expect(equation).to_contain_text("log-odds of churn = yes")
    assert len(re.findall(r"^\s+[+−] \d", equation.inner_text(), re.MULTILINE)) == 3


def test_prim_redraws_a_picked_step_and_adopts_it(server, page):
    page.goto(f"{server.url}/explain?sample=telecom_churn&models=prim")
    expect(page.get_by_text("PRIM found")).to_contain_text("flags")
    click(page, "Peeling", "tab")
    click_point(page, 0, 12)
    expect(page.get_by_role("slider", name="Step")).to_have_attribute("aria-valuetext", "12")
    settle(page)
    rows = page.get_by_text("cross-validated.").inner_text().split()[0]
    click(page, "Use this as box 1")
    expect(page.get_by_role("button", name="Choose every box automatically")).to_be_visible()
    expect(page.get_by_role("button", name="Use this as box 1")).to_be_disabled()

    click(page, "One box", "tab")
    expect(page.get_by_text(re.compile("^Where (?!it fails)"))).to_contain_text(f"of {rows} training rows")
    expect(page.get_by_test_id("stDataFrame")).to_be_visible()
