"""Stored objects as plain data, which can be upgraded before any class is built from them."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

from sklearn.base import BaseEstimator

from ..models.registry import ALL_KEYS, model_spec
from ..storable import CLASSES, NOT_STORED


@dataclass
class Record:
    tag: str
    fields: dict[str, Any]


def transform(value: Any, change: Callable[[Record], Any]) -> Any:
    """The value with `change` applied to each record in it, innermost first."""
    match value:
        case Record():
            return change(Record(value.tag, transform(value.fields, change)))
        case dict():
            return {name: transform(item, change) for name, item in value.items()}
        case list() | tuple():
            return type(value)(transform(item, change) for item in value)
    return value


def fields_of(value: Any) -> dict[str, Any]:
    """What is stored of an object. For an estimator, that is its parameters and fitted attributes."""
    if isinstance(value, BaseEstimator):
        fitted = {name: item for name, item in vars(value).items() if _is_fitted(name)}
        return value.get_params(deep=False) | fitted
    if isinstance(value, tuple):
        return value._asdict()  # type: ignore[attr-defined]
    stored = (field.name for field in fields(value) if field.init and field.metadata != NOT_STORED)
    return {name: getattr(value, name) for name in stored}


def build(value: Any) -> Any:
    return transform(value, _build)


def _build(record: Record) -> Any:
    for key in ALL_KEYS:
        if record.tag not in CLASSES:
            _register_classes(key)
    cls = CLASSES[record.tag]
    if not issubclass(cls, BaseEstimator):
        return cls(**record.fields)
    estimator = cls(**{name: item for name, item in record.fields.items() if not _is_fitted(name)})
    vars(estimator).update({name: item for name, item in record.fields.items() if _is_fitted(name)})
    return estimator


def _register_classes(model_key: str) -> None:
    """Whatever goes wrong in importing a model is the installation's fault, and must not pass for the file's."""
    try:
        model_spec(model_key)
    except Exception as error:
        raise ImportError(f"The model {model_key!r} cannot be loaded: {error}") from error


def _is_fitted(name: str) -> bool:
    return name.endswith("_") and not name.startswith("_")
