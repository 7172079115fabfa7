"""An estimator's help, written from the specs that also drive its form and its checks."""

import inspect
import textwrap
from collections.abc import Mapping, Sequence

from .parameters import Parameter

_WITHOUT_SPECS = {
    "n_jobs": ("a whole number or None", "Threads to use; -1 is one for each core. They do not change the result."),
    "random_state": ("a whole number, a RandomState or None", "The same number gives the same model."),
}
_CLASSES = {"classes_": "The two classes. The second is the positive one."}
_NUMBERS = {
    "target_unit_": "1, unless the target's size is beyond 1e-15 to 1e15. Squared errors are then in its square."
}
_COLUMNS = {
    "schema_": "The columns, and the levels of each category.",
    "n_features_in_": "The number of columns.",
    "feature_names_in_": "Their names, if X was a DataFrame.",
}
_CLASSES_EXAMPLE = """\
>>> from sklearn.datasets import make_classification
>>> from sklearn.metrics import roc_auc_score
>>> from skewlens import {name}
>>> X, y = make_classification(600, 5, weights=[0.85], class_sep=2, random_state=0)
>>> model = {name}(random_state=0).fit(X[:400], y[:400])
>>> scores = model.predict_proba(X[400:])[:, 1]
>>> print(roc_auc_score(y[400:], scores) > 0.9)
True"""
_NUMBERS_EXAMPLE = """\
>>> from sklearn.datasets import make_regression
>>> from sklearn.metrics import r2_score
>>> from skewlens import {name}
>>> X, y = make_regression(600, 3, n_informative=1, noise=5, random_state=0)
>>> model = {name}(random_state=0).fit(X[:400], y[:400])
>>> print(r2_score(y[400:], model.predict(X[400:])) > 0.8)
True"""


def estimator_help(cls: type, parameters: Sequence[Parameter], fitted: Mapping[str, str], classes: bool) -> str:
    """The class's own docstring, followed by its Parameters, Attributes and Examples."""
    described = _WITHOUT_SPECS | {item.name: (item.expected(), _meaning(item)) for item in parameters}
    settings = [
        _entry(f"{name} : {described[name][0]}, default={argument.default!r}", described[name][1])
        for name, argument in inspect.signature(cls).parameters.items()
        if name in described
    ]
    attributes = {**fitted, **(_CLASSES if classes else _NUMBERS), **_COLUMNS}
    sections = {
        "Parameters": "\n".join(settings),
        "Attributes": "\n".join(_entry(name, text) for name, text in attributes.items()),
        "Examples": (_CLASSES_EXAMPLE if classes else _NUMBERS_EXAMPLE).format(name=cls.__name__),
    }
    parts = (f"{title}\n{'-' * len(title)}\n{body}" for title, body in sections.items())
    return "\n\n".join([inspect.cleandoc(cls.__doc__ or ""), *parts]) + "\n"


def _meaning(parameter: Parameter) -> str:
    words = [f"{parameter.label}.", parameter.help]
    words += [f"{value!r}: {label}." for value, label in parameter.labels.items()]
    if parameter.only_if is not None:
        other, values = parameter.only_if
        words.append(f"Used only if {other} is {' or '.join(map(repr, values))}.")
    return " ".join(words)


def _entry(heading: str, text: str) -> str:
    return f"{heading}\n{textwrap.fill(text, 100, initial_indent='    ', subsequent_indent='    ')}"
