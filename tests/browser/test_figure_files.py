"""Figures saved for a slide or a paper stand alone."""

import io
import os
import zipfile
from xml.etree import ElementTree

from PIL import Image

from benchmarks.steps import click, download, go_to, pick, wait_for_answer
from tests.browser.exploring import open_dashboard, shown_counts, type_threshold
from tests.browser.steps import look
from tests.tables import claims, fitted, quick


def words(drawing):
    return " ".join(ElementTree.fromstring(drawing).itertext())


def saved(page, figure, kind):
    figure.hover()
    with page.expect_download() as started:
        figure.get_by_role("button", name=f"Save as {kind}").click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def test_each_figure_and_the_zip_carry_title_legend_rows_and_threshold(page, server):
    open_dashboard(page, server, fitted(claims(), "tree", quick("logistic", name="<b>line</b>")))
    type_threshold(page, 0.15)
    wait_for_answer(page)
    matrix, roc = (page.locator(".sk-pictures .sk-savable").nth(place) for place in range(2))
    name, drawing = saved(page, roc, "SVG")
    assert name == "roc-curve.svg"
    for expected in ("ROC curve", "tree", "<b>line</b>", "300 rows", "At the threshold 0.15"):
        assert expected in words(drawing)
    assert {str(count) for count in shown_counts(page)} <= set(words(saved(page, matrix, "SVG")[1]).split())
    assert Image.open(io.BytesIO(saved(page, roc, "PNG")[1])).width > 2400

    go_to(page, "Explain")
    pick(page, "Model", "tree")
    page.get_by_text("Show as a figure to save").click()
    drawing = saved(page, page.get_by_test_id("stPlotlyChart").first, "SVG")[1]
    assert "All training rows" in words(drawing)
    assert "tree flags scores above" in words(drawing)

    go_to(page, "Compare")
    assert "300 test rows" in words(saved(page, page.get_by_test_id("stPlotlyChart").first, "SVG")[1])
    look(page, "compare")
    for tab in ("Score bands", "Are the probabilities right?"):
        click(page, tab, "tab")
        look(page, tab.strip("?"))
    go_to(page, "Share")
    click(page, "Make the figures")
    with zipfile.ZipFile(download(page, "Download the figures")) as files:
        if folder := os.environ.get("SKEWLENS_SCREENSHOTS"):
            files.extractall(folder)
        width, height = Image.open(files.open("00-summary.png")).size
        assert 9 * width == 16 * height
        titles = " ".join(words(files.read(name)) for name in files.namelist() if name.endswith(".svg"))
    for expected in ("flag scores above 0.15", "Confusion matrix", "Gains", "tree: every split", "column is shuffled"):
        assert expected in titles
    look(page, "share")
