"""The wheel, installed apart from the checkout. Its dependencies are those of the test environment."""

import ast
import json
import os
import shutil
import subprocess
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from benchmarks.driving import ROOT
from engine.analysis.saving import from_archive
from engine.analysis.session import Analysis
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

    def python(*words, **changes):
        environment = {**os.environ, "PYTHONPATH": str(folder / "site"), **changes}
        command = [sys.executable, *words]
        return subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, check=True).stdout

    def run(*words):
        return python(folder / "site/bin/skewlens", *words)

    run.folder, run.python = folder, python
    return run


def test_the_wheel_holds_everything_under_one_name(installed):
    site = installed.folder / "site"
    assert {path.name for path in site.iterdir() if path.is_dir() and "dist-info" not in path.name} == {
        "bin",
        "skewlens",
    }
    shipped = ("app.py", "pages", "engine", "sample_data", ".streamlit")
    sources = [path for name in shipped for path in (ROOT / name, *(ROOT / name).rglob("*")) if path.is_file()]
    moved = {ROOT / "engine/top_level.py": ROOT / "__init__.py", ROOT / "engine/py.typed": ROOT / "py.typed"}
    wanted = [moved.get(path, path).relative_to(ROOT) for path in sources if "__pycache__" not in path.parts]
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
    analysis = Analysis(from_archive(installed.folder / "out/analysis.skewlens", "analysis"))
    np.testing.assert_array_equal(analysis.results()[0].score(analysis.dataset.X), scored["score"])
    assert json.loads((installed.folder / "out/results.json").read_text())["models"]["boosting"]["roc_auc"] > 0.6


def test_every_public_name_comes_lazily_from_the_top(installed):
    program = """
import sys, skewlens
assert not {"numpy", "sklearn"} & set(sys.modules)
from skewlens import *
assert "Sampling" in dir(skewlens) and skewlens.__all__ == skewlens.engine.__all__
assert all(globals()[name] is getattr(skewlens.engine, name) for name in skewlens.__all__)
"""
    installed.python("-c", program)


def test_the_python_interface_works_from_the_wheel(installed):
    program = """
import pickle, urllib.request, pandas
from skewlens import analyse, explore, load
table = pandas.read_csv("claims.csv")
view = load(analyse(table, "outcome", "logistic").save("kept.skewlens"))
scores = pickle.loads(pickle.dumps(view.predictor())).predict_proba(table)[:, 1]
mine = explore(table["outcome"], scores)
assert "<iframe" in mine._repr_html_() and mine.results()["models"]["scores"]["roc_auc"] > 0.6
print(urllib.request.urlopen(mine.open(browser=False)).status)
"""
    assert installed.python("-c", program).strip() == b"200"


def test_the_installed_dashboard_shares_the_commands_modules(installed):
    program = """
import runpy, sys
sys.path.insert(0, "site/skewlens")
runpy.run_path("site/skewlens/app.py")
ours = [module for name, module in sys.modules.items() if name.partition(".")[0] == "engine"]
assert len(ours) > 3 and all(module.__spec__.name.startswith("skewlens.engine") for module in ours)
"""
    installed.python("-c", program)


def test_kernels_run_uncached_where_nothing_can_be_written(installed, tmp_path):
    """Files stand where the caches would go, which stops the administrator too."""
    shutil.copytree(installed.folder / "site", tmp_path / "site", ignore=shutil.ignore_patterns("__pycache__"))
    for folder in [path for path in tmp_path.rglob("*") if path.is_dir()]:
        (folder / "__pycache__").touch()
    program = """
import numpy, pytest
from skewlens.engine.cli import main
from skewlens.engine.training.neighbours import MixedNeighbours
print(MixedNeighbours(1, 1).fit(numpy.array([[0.0], [5.0]])).kneighbors(numpy.array([[4.0]])))
with pytest.raises(SystemExit, match="2"):
    main(["prepare"])
"""
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), os.devnull)
    assert installed.python("-c", program, PYTHONPATH=str(tmp_path / "site"), **nowhere).strip() == b"[[1]]"


def requirements(name):
    lines = (line.partition("#")[0].strip() for line in (ROOT / name).read_text().splitlines())
    return [Requirement(line) for line in lines if line]


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14", "3.15"])
def test_the_tested_set_pins_every_requirement_within_its_range(python):
    where = {"python_version": python, "python_full_version": f"{python}.0"}
    pins = [pin for pin in requirements("constraints.txt") if not pin.marker or pin.marker.evaluate(where)]
    versions = {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}
    assert [need for need in requirements("requirements.txt") if versions[need.name] not in need.specifier] == []
    assert "://" not in (ROOT / "constraints.txt").read_text()


def test_every_library_that_the_product_imports_is_declared():
    sources = [ROOT / "app.py", *ROOT.glob("engine/**/*.py"), *ROOT.glob("pages/**/*.py")]
    nodes = [node for path in sources for node in ast.walk(ast.parse(path.read_bytes()))]
    modules = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    modules |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    libraries = {name.partition(".")[0] for name in modules} - {*sys.stdlib_module_names, "engine", "pages"}
    declared = {need.name for need in requirements("requirements.txt")} | {"dask", "distributed"}  # The extra.
    providers = packages_distributions()
    assert [name for name in libraries if declared.isdisjoint(map(canonicalize_name, providers[name]))] == []
