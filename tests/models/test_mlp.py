"""The network's fast path against Keras' own, and its stopping, starting and compiling."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, r2_score, roc_auc_score

from benchmarks.driving import ROOT
from benchmarks.tables import friedman
from engine import MLPClassifier, MLPRegressor
from engine.data.splitter import Splitter
from engine.errors import InputError
from engine.models.design import Design
from engine.models.mlp import layout
from engine.models.mlp.layout import Shape
from engine.models.mlp.network import ACTIVATIONS, Network
from engine.models.mlp.start import random_network, with_linear_model
from engine.models.mlp.trainer import Recipe, Trainer
from engine.models.schema import Schema
from engine.models.standardised import Examples
from engine.progress import Monitor
from engine.storage import codec
from tests.tables import claims

FRAME = claims(1000)
X, FRAUD = FRAME.drop(columns="outcome"), (FRAME["outcome"] == "fraud").to_numpy().astype(int)


def examples_of(classification):
    schema, weight = Schema.learn(X), np.random.default_rng(0).gamma(4, size=len(X))
    encoded = schema.encode(X)
    design = Design.learn(encoded, weight, schema)
    y = FRAUD.astype(float) if classification else np.log(X["amount"].to_numpy()) - 7
    return Examples(design.compact(encoded), y, weight / weight.mean(), classification), design.apply(encoded)


def in_keras(network, l2=0.0, l1=0.0, output=None):
    from engine.models.mlp.backend import keras

    model = keras.Sequential([keras.Input(network.sizes[:1])])
    for place, layer in enumerate(network.layers):
        activation = network.activation if place < len(network.layers) - 1 else output
        penalty = keras.regularizers.L1L2(l1 if place == 0 else 0.0, l2)
        model.add(keras.layers.Dense(len(layer), activation, kernel_regularizer=penalty, kernel_initializer="zeros"))
    model.set_weights([part for layer in network.layers for part in (layer[:, :-1].T, layer[:, -1])])
    return keras, model


@pytest.mark.parametrize(("classification", "activation"), [(True, "relu"), (False, "tanh")])
def test_the_fast_path_ends_on_the_same_weights_as_keras_fit(classification, activation, monkeypatch):
    # 1,000 rows then take three calls of the loop, and end in a short batch.
    monkeypatch.setattr(layout, "CELLS_PER_CALL", 32 * 96 * 4)
    examples, inputs = examples_of(classification)
    start = random_network((inputs.shape[1], 9, 5), activation, -1.0, np.random.default_rng(0))
    trainer = Trainer(start, examples, Recipe(96, 0.01, l2=1e-3, l1=1e-3, memory=1))
    for _ in range(3):
        trainer.epoch(np.arange(len(inputs)), lambda done: None)

    keras, model = in_keras(start, l2=1e-3, l1=1e-3, output="sigmoid" if classification else None)
    model.compile(keras.optimizers.Adam(0.01), "binary_crossentropy" if classification else "mse")
    model.fit(inputs, examples.y, sample_weight=examples.weight, batch_size=96, epochs=3, shuffle=False, verbose=0)
    for ours, before, layer in zip(trainer.network.layers, start.layers, model.layers, strict=True):
        kernel, bias = layer.get_weights()
        assert np.abs(ours - before).max() > 0.05
        np.testing.assert_allclose(ours, np.column_stack([kernel.T, bias]), atol=1e-4)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_scoring_without_keras_agrees_with_keras(activation):
    examples, inputs = examples_of(True)
    network = random_network((inputs.shape[1], 9, 5), activation, -1.0, np.random.default_rng(0))
    np.testing.assert_allclose(network.output(examples.inputs), in_keras(network)[1](inputs)[:, 0], atol=1e-5)


@given(st.integers(0, 300), st.lists(st.integers(1, 20), min_size=1, max_size=4))
def test_padding_and_flattening_lose_no_weight(width, hidden):
    network = random_network((width, *hidden), "relu", -2.0, np.random.default_rng(width))
    shape = Shape.of(network, 32, True)
    for back, layer in zip(shape.network(shape.flatten(network), width).layers, network.layers, strict=True):
        np.testing.assert_array_equal(back, layer)


@pytest.mark.parametrize("activation", ["relu", "silu"])
def test_the_linear_start_scores_as_logistic_regression(activation):
    examples, inputs = examples_of(True)
    network = random_network((inputs.shape[1], 16, 8, 8), activation, 0.0, np.random.default_rng(0))
    linear = LogisticRegression(C=0.2).fit(inputs, examples.y, examples.weight).decision_function(inputs)
    np.testing.assert_allclose(with_linear_model(network, examples).output(examples.inputs), linear, atol=0.1)


def test_a_random_start_puts_the_output_bias_at_the_base_rate():
    model = MLPClassifier(linear_start=False, learning_rate=1e-6, max_epochs=1, early_stopping=False, random_state=0)
    assert model.fit(X, FRAUD).network_.layers[-1][0, -1] == pytest.approx(
        np.log(FRAUD.sum() / (1 - FRAUD).sum()), 1e-3
    )


def test_stops_early_restores_the_best_weights_and_reports_live_curves():
    heard = []
    model = MLPClassifier(alpha=0, input_l1=0, learning_rate=0.02, patience=15, linear_start=False, random_state=0)
    history = model.fit(X, FRAUD, monitor=Monitor(lambda done, curves: heard.append((done, curves)))).history_
    assert history.best_epoch == history.validation.argmin() + 1 < len(history.validation) < 200
    held = Splitter(len(X), labels=FRAUD == 1, seed=0).holdout(0.1).held
    assert log_loss(FRAUD[held], model.score_rows(X.iloc[held])) == pytest.approx(history.validation.min())
    curves = [curves for _, curves in heard if curves]
    assert [len(each["Training loss"]) for each in curves] == list(range(1, len(history.training) + 1))
    assert curves[-1]["Validation loss"] == history.validation.tolist()
    assert (np.diff([done for done, _ in heard]) >= -1e-12).all()


def test_without_early_stopping_every_epoch_runs():
    history = MLPClassifier(max_epochs=7, early_stopping=False, random_state=0).fit(X, FRAUD).history_
    assert (len(history.training), len(history.validation), history.best_epoch) == (7, 0, 7)


def test_learns_what_no_linear_model_can():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(6000, 5))
    rare = (points[:, 0] * points[:, 1] > 1.5).astype(int)
    model = MLPClassifier(random_state=0).fit(points[:3000], rare[:3000])
    assert roc_auc_score(rare[3000:], model.score_rows(points[3000:])) > 0.98
    table = friedman(5000, 0)
    y = table.pop("y")
    assert r2_score(y[3000:], MLPRegressor(random_state=0).fit(table[:3000], y[:3000]).predict(table[3000:])) > 0.92


def test_folds_share_one_compiled_loop_and_few_loops_are_kept(monkeypatch):
    from engine.models.mlp import backend

    monkeypatch.setattr(backend, "_loops", {})
    monkeypatch.setattr(backend, "KEPT_LOOPS", 1)
    loops = []
    for rows, rate, units in ((900, 0.01, 4), (937, 0.1, 4), (937, 0.1, 5)):
        frame = X[:rows].assign(extra=pd.Series(np.arange(rows) % (rows % 7 + 2)).astype(str))
        MLPClassifier((units,), max_epochs=1, learning_rate=rate, alpha=rate).fit(frame, FRAUD[:rows])
        [loop] = backend._loops.values()
        loops.append(loop)
    assert loops[0] is loops[1] is not loops[2]


def test_learns_while_streamlit_keeps_clearing_the_keras_session():
    from streamlit.runtime.scriptrunner.script_runner import _clean_problem_modules

    from engine.models.mlp.libraries import guard_against_streamlit

    guard_against_streamlit()
    with ThreadPoolExecutor(1) as pool:
        fit = pool.submit(MLPClassifier((7, 3), max_epochs=2, random_state=0).fit, X, FRAUD)
        while not wait([fit], timeout=0.001).done:
            _clean_problem_modules()
    assert fit.result().history_.training[-1] < log_loss(FRAUD, np.full(len(FRAUD), FRAUD.mean()))


def test_a_reopened_network_scores_without_keras_and_a_fit_leaves_the_process_as_it_was(tmp_path):
    (tmp_path / "model").write_bytes(codec.dumps(MLPClassifier(max_epochs=1).fit(np.c_[FRAUD, FRAUD], FRAUD)))
    program = (
        "import sys, pathlib, engine.models.mlp; from engine.storage import codec\n"
        "assert codec.loads(pathlib.Path(sys.argv[1]).read_bytes()).predict([[0, 0], [1, 1]]).tolist() == [0, 1]\n"
        "assert not {'keras', 'jax'} & set(sys.modules)\n"
        "import os, random, warnings, numpy as np\n"
        "state = lambda: (dict(os.environ), list(warnings.filters), random.getstate(), str(np.random.get_state()))\n"
        "before = state()\n"
        "engine.MLPClassifier(max_epochs=1, random_state=0).fit(np.arange(40.0)[:, None], np.arange(40) % 2)\n"
        "assert state() == before\n"
        "import keras\n"
        "assert keras.backend.clear_session is keras.utils.clear_session\n"
        "assert keras.layers.Dense(1).name == 'dense'"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path / "model"], cwd=ROOT, check=True)


def test_a_network_too_large_for_memory_is_refused():
    wide = np.zeros((10, 4))
    with pytest.raises(InputError, match="GB of memory"):
        MLPRegressor((4096,) * 8, batch_size=65_536).fit(wide, np.arange(10))


def test_stored_layers_must_join_up():
    with pytest.raises(ValueError, match="network"):
        Network((np.zeros((4, 3)), np.zeros((1, 9))), "relu")
