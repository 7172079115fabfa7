"""The wheel, installed apart from the checkout. Its dependencies are those of the test environment."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster

from benchmarks.driving import ROOT
from engine.analysis.saving import from_archive
from tests.tables import claims


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Runs a program of the installed copy, in a folder that holds claims.csv."""
    folder = tmp_path_factory.mktemp("elsewhere")
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "build", "--wheel", "--out-dir", folder, ROOT], check=True)
    wheel = next(folder.glob("*.whl"))
    subprocess.run([*uv, "pip", "install", "--no-deps", "--target", folder / "site", wheel], check=True)
    claims(500).to_csv(folder / "claims.csv", index=False)

    def run(*words):
        environment = {**os.environ, "PYTHONPATH": str(folder / "site")}
        command = [sys.executable, folder / "site/bin/skewlens", *words]
        return subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, check=True).stdout

    run.folder = folder
    return run


def test_the_wheel_holds_everything_under_one_name(installed):
    site = installed.folder / "site"
    assert {path.name for path in site.iterdir() if path.is_dir() and "dist-info" not in path.name} == {
        "bin",
        "skewlens",
    }
    shipped = ("app.py", "pages", "engine", "sample_data", ".streamlit")
    sources = [path for name in shipped for path in (ROOT / name, *(ROOT / name).rglob("*")) if path.is_file()]
    wanted = [path.relative_to(ROOT) for path in sources if "__pycache__" not in path.parts]
    assert Path(".streamlit/config.toml") in wanted
    assert [path for path in wanted if not (site / "skewlens" / path).exists()] == []


def test_workers_and_saved_models_serve_both_import_names(installed):
    """The command is `skewlens.engine`; the workers, and this test, know only `engine`."""
    options = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**options) as cluster:
        arguments = "run claims.csv --target outcome --models boosting --out out --scheduler"
        installed(*arguments.split(), cluster.scheduler_address)
    (installed.folder / "scored.csv").write_bytes(installed("score", "out", "claims.csv"))
    scored = pd.read_csv(installed.folder / "scored.csv")
    analysis = from_archive(installed.folder / "out/analysis.skewlens", "analysis")
    np.testing.assert_array_equal(analysis.results()[0].score(analysis.dataset.X), scored["score"])
    assert json.loads((installed.folder / "out/results.json").read_text())["models"]["boosting"]["roc_auc"] > 0.6
