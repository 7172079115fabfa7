"""The explorer in Firefox itself, which Playwright cannot drive."""

import os
import shutil
import sys

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

from engine.analysis.library import Library, Visit
from engine.evaluation.decisions import Decisions
from engine.exports.documents import report_of
from tests.browser.conftest import PATIENCE
from tests.browser.exploring import CELLS, true_counts
from tests.scores import scored_table
from tests.tables import loaded

CUT_OFF = """
const frame = document.querySelector(".sk-matrix-frame").getBoundingClientRect();
return [...document.querySelectorAll(".sk-matrix :is(.sk-total, .sk-cell)")].map((part) => {
    const box = part.getBoundingClientRect();
    return box.height < 10 || box.bottom > frame.bottom + 1 || box.right > frame.right + 1;
});
"""


@pytest.fixture(scope="module")
def firefox():
    """`make firefox` installs the browser and its driver."""
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    if binary := shutil.which("firefox-esr"):
        options.binary_location = binary
    driver = shutil.which("geckodriver", path=f"{os.environ['PATH']}{os.pathsep}{sys.prefix}/gecko/bin")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_AVOID_STATS", "true")
        with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
            browser.implicitly_wait(PATIENCE)
            browser.set_window_size(1440, 1300)
            yield browser


@pytest.mark.parametrize("place", ["dashboard", "report"])
def test_the_matrix_is_whole_and_both_handles_drag(firefox, server, tmp_path, place):
    analysis = loaded(scored_table(), scores=("crowded",))
    analysis.decide(lambda _: Decisions(review_rule="alerts:20%"))
    if place == "report":
        (tmp_path / "report.html").write_text(report_of(analysis.state), encoding="utf-8")
        firefox.get((tmp_path / "report.html").as_uri())
    else:
        kept = Library(server.home).add(analysis.state, Visit())
        kept.flush()
        firefox.get(f"{server.url}/thresholds?analysis={kept.id}")
    firefox.find_element(By.CSS_SELECTOR, ".sk-pictures .sk-marker")
    assert firefox.execute_script(CUT_OFF) == [False] * 9

    def find(name):
        return firefox.find_element(By.CSS_SELECTOR, f"[data-testid={name}]")

    def value(name):
        return float(find(name).get_property("value"))

    for handle, way in (("threshold", 1), ("review", -1)):
        before, slider = value(f"{handle}-value"), find(f"{handle}-slider")
        thumb = round((value(f"{handle}-slider") / 1000 - 0.5) * (slider.rect["width"] - 24))
        actions = webdriver.ActionChains(firefox, duration=0).move_to_element_with_offset(slider, thumb, 0)
        actions.click_and_hold().move_by_offset(40 * way, 0).move_by_offset(40 * way, 0).release().perform()
        assert way * (value(f"{handle}-value") - before) > 0
    shown = [int(find(f"count-{cell}").text) for cell in CELLS]
    assert shown == true_counts(analysis.results()[0].scored("test"), value("threshold-value"))
