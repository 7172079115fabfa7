"""A network of 64 and 32 ReLU units, by Keras' own `fit` on JAX or by scikit-learn, on standardised columns."""

import os
import warnings
from typing import Any

import numpy as np
from common import load, options, timed
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

train, y, weight, test = load()
is_binary = np.isin(y, (0, 1)).all()
epochs, batch, seed = (int(options[name]) for name in ("epochs", "batch", "seed"))
warnings.simplefilter("ignore")


def by_keras(X: Any, target: Any, weight: Any, X_test: Any, sizes: tuple[int, ...]) -> Any:
    os.environ["KERAS_BACKEND"] = "jax"
    import keras

    keras.utils.set_random_seed(seed)
    hidden = [keras.layers.Dense(units, "relu") for units in sizes]
    model = keras.Sequential([keras.Input(X.shape[1:]), *hidden, keras.layers.Dense(1)])
    loss = keras.losses.BinaryCrossentropy(from_logits=True) if is_binary else "mse"
    model.compile("adam", loss, steps_per_execution=64)
    model.fit(X, target, sample_weight=weight, batch_size=batch, epochs=epochs, verbose=0)
    return np.asarray(model(X_test))[:, 0]


def by_sklearn(X: Any, target: Any, weight: Any, X_test: Any, sizes: tuple[int, ...]) -> Any:
    network = MLPClassifier if is_binary else MLPRegressor
    model = network(hidden_layer_sizes=sizes, batch_size=batch, max_iter=epochs, random_state=seed)
    model.fit(X, target, weight)
    return model.predict_proba(X_test)[:, -1] if is_binary else model.predict(X_test)


def fit_and_predict(rows: int, sizes: tuple[int, ...]) -> Any:
    encoder = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), make_column_selector(dtype_include="category")),
        remainder=make_pipeline(SimpleImputer(add_indicator=True), StandardScaler()),
    )
    X, X_test = encoder.fit_transform(train[:rows]).astype(np.float32), encoder.transform(test).astype(np.float32)
    centre, scale = (0, 1) if is_binary else (y.mean(), y.std())
    target, weights = ((y[:rows] - centre) / scale).astype(np.float32), None if weight is None else weight[:rows]
    fit = by_keras if options["library"] == "keras" else by_sklearn
    return centre + scale * fit(X, target, weights, X_test, sizes)


fit_and_predict(200, (3,))
timed(lambda: fit_and_predict(len(train), (64, 32)))
