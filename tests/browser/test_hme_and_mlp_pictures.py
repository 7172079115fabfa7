"""The pictures of the mixture of experts and of the network, on models that the dashboard itself fits."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.steps import click


def open_tab(page, name):
    click(page, name, "tab")
    return page.get_by_role("tabpanel", name=name)


def test_a_mixture_shows_its_gates_experts_regions_and_likelihood(page, server):
    page.goto(f"{server.url}/explain?sample=telecom_churn&models=hme")
    experts = open_tab(page, "Gates").locator(".annotation-text").filter(has_text="of rows")
    expect(experts.nth(1)).to_be_visible()
    labels = [
        re.search(r"([\d.]+)% of rows([\d.]+)%", label.replace("Expert ", "")[1:])
        for label in experts.all_text_contents()
    ]
    assert sum(float(label[1]) for label in labels) == pytest.approx(100, abs=0.3)
    # 707 of the sample's 5,000 customers leave.
    assert sum(float(label[1]) * float(label[2]) for label in labels) / 100 == pytest.approx(14.14, abs=0.3)

    expect(open_tab(page, "Experts").get_by_text("international_plan is yes").first).to_be_visible()
    expect(open_tab(page, "Who owns what").locator(".legendtext").first).to_contain_text("Expert")
    expect(open_tab(page, "How the fit went").get_by_text("One expert alone")).to_be_visible()
    expect(page.get_by_test_id("stException")).to_have_count(0)


def test_a_network_shows_its_layers_and_a_loss_that_falls(page, server):
    page.goto(f"{server.url}/explain?sample=ozone&models=mlp")
    layers = open_tab(page, "Layers")
    for label in ("3 inputs", "64 units", "32 units", "temperature"):
        expect(layers.locator(".js-plotly-plot").get_by_text(label)).to_be_visible()
    chart = open_tab(page, "Loss by epoch").locator(".js-plotly-plot")
    expect(chart.get_by_text(re.compile(r"Kept: epoch \d+"))).to_be_visible()
    training = chart.evaluate("chart => Array.from(chart._fullData[0].y)")
    assert training[-1] < 0.95 * training[0]
