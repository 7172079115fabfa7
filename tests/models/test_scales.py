"""No size of target, column or weight crashes a model or spoils it."""

import os
import subprocess
import sys

import numpy as np
import pytest

from benchmarks.driving import ROOT
from engine import InputError, MARSRegressor, PRIMRegressor, TreeRegressor
from engine.models.registry import MODEL_KEYS
from tests.models import extremes

X, Y = extremes.table("regression", np.random.default_rng(0))


@pytest.mark.parametrize("task", extremes.TASKS)
@pytest.mark.parametrize("key", MODEL_KEYS)
def test_any_scale_is_fitted(key, task):
    extremes.check_units_do_not_matter(key, task)
    for seed in range(4):
        assert np.isfinite(extremes.fitted_scores(key, task, *extremes.wild_table(task, seed))).all()


def test_no_kernel_leaves_its_arrays(tmp_path, pytestconfig):
    kept = getattr(pytestconfig, "cache", None)
    folder = tmp_path if kept is None else kept.mkdir("bounds-checked")
    checked = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "1", "NUMBA_CACHE_DIR": str(folder)}
    command = [sys.executable, "-m", "tests.models.bounds"]
    subprocess.run(command, cwd=ROOT, env=os.environ | checked, check=True)


@pytest.mark.parametrize("estimator", [TreeRegressor, PRIMRegressor])
@pytest.mark.parametrize("unit", [1e-170, 1e200])
def test_rules_are_in_the_targets_own_units(estimator, unit):
    usual, scaled = (estimator(random_state=0).fit(X, y).rules() for y in (Y, Y * unit))
    assert [rule.value / unit for rule in scaled] == pytest.approx([rule.value for rule in usual])


@pytest.mark.parametrize("settings", [{}, {"basis": "step"}, {"max_degree": None}], ids=str)
def test_mars_finds_the_same_equation_in_any_unit(settings):
    usual, scaled = (MARSRegressor(**settings).fit(X * unit, Y) for unit in (1, 1e300))
    np.testing.assert_allclose(scaled.predict(X * 1e300), usual.predict(X), atol=1e-6)
    assert settings or scaled.terms_[1].text(scaled.schema_).endswith(" / 1e+300")


def test_a_target_whose_predictions_could_overflow_is_refused():
    with pytest.raises(InputError, match=r"reaches 1\.8e\+308"):
        TreeRegressor().fit(X, np.append(Y[1:], extremes.LARGEST))
