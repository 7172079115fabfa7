"""The explorer inline, in a real JupyterLab with no network."""

import json
import os
import socket
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from benchmarks.driving import ROOT
from tests.browser.steps import keep_picture

CELLS = [
    "from engine import explore\nexplore([0, 0, 1, 0, 1, 0], [0.1, 0.3, 0.8, 0.6, 0.5, 0.2])",
    "explore([0, 1] * 50, {'<b>mine</b>': [n / 100 for n in range(100)]}, rule=0.895)",
]


@pytest.fixture
def lab(tmp_path):
    cells = [{"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None, "source": s} for s in CELLS]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    (tmp_path / "mine.ipynb").write_text(
        json.dumps({"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4})
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}", "--IdentityProvider.token=test"]
    options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly", "--LabApp.expose_app_in_browser=True"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    homes = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"], str(tmp_path / "jupyter"))
    environment = {**os.environ, **homes, "PYTHONPATH": str(ROOT)}
    with subprocess.Popen([sys.executable, "-m", "jupyterlab", *options], cwd=tmp_path, env=environment) as process:
        with socket.socket() as probe:
            while process.poll() is None and probe.connect_ex(("127.0.0.1", port)):
                time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
        process.terminate()


def test_two_cells_each_have_a_live_explorer_of_their_own(new_page, lab):
    page, elsewhere = new_page(viewport={"width": 1440, "height": 2400}), []
    page.on("request", lambda sent: sent.url.startswith((lab, "data:", "blob:")) or elsewhere.append(sent.url))
    page.goto(f"{lab}/doc/tree/mine.ipynb?token=test")
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'")
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    first, second = (page.frame_locator(".jp-OutputArea iframe").nth(place) for place in range(2))
    for frame, caught in ((first, "2"), (second, "5")):
        expect(frame.get_by_test_id("count-tp")).to_have_text(caught)
        frame.locator(".sk-pictures .sk-marker").first.wait_for()
    first.get_by_test_id("threshold-slider").press("End")
    expect(first.get_by_test_id("count-tp")).to_have_text("0")
    expect(second.get_by_test_id("count-tp")).to_have_text("5")
    expect(second.locator(".sk-name").first).to_have_text("<b>mine</b>")
    keep_picture(page, "notebook")
    assert elsewhere == []
