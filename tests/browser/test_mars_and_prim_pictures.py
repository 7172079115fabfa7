import re

from playwright.sync_api import expect

from benchmarks.driving import settle


def click_point(page, index):
    point = page.locator(".scatterlayer .trace:has(.point):visible").first.locator(".point").nth(index)
    point.wait_for()
    settle(page)
    point.hover(force=True)
    page.locator(".hovertext").first.wait_for()
    point.click(force=True)


def test_mars_shows_curves_surfaces_and_its_equation_and_takes_a_picked_size(server, page):
    page.goto(f"{server.url}/explain?sample=telecom_churn&models=mars")
    expect(page.locator(".annotation-text", has_text="number_customer_service_calls")).to_be_visible()
    page.get_by_role("tab", name="Interactions").click()
    expect(page.locator(".heatmaplayer image").first).to_be_visible()

    page.get_by_role("tab", name="Size").click()
    click_point(page, 3)
    page.get_by_role("button", name="Use 4 terms").click()
    expect(page.get_by_role("button", name="Choose the size automatically")).to_be_visible()
    page.get_by_role("tab", name="Equation").click()
    equation = page.get_by_test_id("stCode")
    expect(equation).to_contain_text("log-odds of churn = yes")
    assert len(re.findall(r"^\s+[+−] \d", equation.inner_text(), re.MULTILINE)) == 3


def test_prim_redraws_a_picked_step_and_adopts_it(server, page):
    page.goto(f"{server.url}/explain?sample=telecom_churn&models=prim")
    expect(page.get_by_text("PRIM found")).to_contain_text("flags")
    page.get_by_role("tab", name="Peeling").click()
    click_point(page, 12)
    expect(page.get_by_role("slider", name="Step")).to_have_attribute("aria-valuetext", "12")
    settle(page)
    rows = page.get_by_text("cross-validated.").inner_text().split()[0]
    page.get_by_role("button", name="Use this as box 1").click()
    expect(page.get_by_role("button", name="Choose every box automatically")).to_be_visible()
    expect(page.get_by_role("button", name="Use this as box 1")).to_be_disabled()

    page.get_by_role("tab", name="One box").click()
    expect(page.get_by_text(re.compile("^Where "))).to_contain_text(f"of {rows} training rows")
    expect(page.get_by_test_id("stDataFrame")).to_be_visible()
