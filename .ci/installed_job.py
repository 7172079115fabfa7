"""The main job on an installed Skewlens. `make newest` runs these, in order, with the Python that has it."""

import io
import json
import subprocess
import sys
import sysconfig
from pathlib import Path

import pandas as pd
import pytest

from benchmarks.driving import ROOT, Server
from engine.models.registry import MAIN_MODELS
from tests.browser import test_main_job as main_job
from tests.browser.conftest import browser, new_page, page  # noqa: F401

COMMAND = str(Path(sys.executable).with_name("skewlens"))
TABLE = ROOT / "sample_data/telecom_churn.csv"


def skewlens(*words, folder):
    return subprocess.run([COMMAND, *words], cwd=folder, stdout=subprocess.PIPE, check=True).stdout


def compiled():
    return set(Path(sysconfig.get_path("purelib"), "skewlens").rglob("*.nbc"))


@pytest.fixture(scope="module", autouse=True)
def prepared():
    skewlens("prepare", folder=None)
    return compiled()


def test_every_model_is_fitted_and_scores_new_rows(tmp_path):
    models = [*MAIN_MODELS, "logistic", "boosting"]
    skewlens("run", TABLE, "--target=churn", f"--models={','.join(models)}", "--out=out", folder=tmp_path)
    results = json.loads((tmp_path / "out/results.json").read_text())["models"]
    assert {name: results[name]["roc_auc"] > 0.75 for name in results} == dict.fromkeys(models, True)
    scored = pd.read_csv(io.BytesIO(skewlens("score", "out", TABLE, folder=tmp_path)))
    assert len(scored) == len(pd.read_csv(TABLE))
    assert scored["score"].between(0, 1).all()


def test_imbalanced_learn_resamples(tmp_path):
    skewlens("run", TABLE, "--target=churn", "--models=logistic", "--sampling=smoteenn", "--out=out", folder=tmp_path)
    (result,) = json.loads((tmp_path / "out/results.json").read_text())["models"].values()
    assert result["roc_auc"] > 0.75


def test_the_dashboard_does_the_main_job_with_the_prepared_kernels(page, prepared, tmp_path):  # noqa: F811
    server = Server(tmp_path)
    server._command = [COMMAND, "--no-browser", "--port", server.url.rpartition(":")[2]]
    with server:
        main_job.test_from_a_csv_to_counts_that_equal_scikit_learns_while_the_pointer_is_down(page, server)
    assert prepared
    assert compiled() == prepared
