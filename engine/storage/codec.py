"""Turns storable objects into bytes and back, without pickle.

The bytes are a zip file: `value.json` describes the object, and refers to numbered members that hold its
arrays (npy), tables (Parquet) and raw bytes.
"""

import dataclasses
import io
import json
import math
import zipfile
from collections.abc import Mapping
from typing import IO, Any

import numpy as np
import pandas as pd
import psutil
from sklearn.base import BaseEstimator

from ..models.registry import MODEL_KEYS, model_spec
from ..storable import STORABLE


def dump(value: Any, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        tree = _Writer(archive).encode(value)
        archive.writestr(zipfile.ZipInfo("value.json"), json.dumps(tree, allow_nan=False))


def dumps(value: Any) -> bytes:
    buffer = io.BytesIO()
    dump(value, buffer)
    return buffer.getvalue()


def loads(data: bytes) -> Any:
    with open_zip(io.BytesIO(data)) as archive:
        return _decode(json.loads(archive.read("value.json")), archive)


def open_zip(file: Any) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(file)
    if sum(member.file_size for member in archive.infolist()) > psutil.virtual_memory().total / 2:
        raise MemoryError("The archive unpacks to more than half of this machine's memory.")
    return archive


@dataclasses.dataclass
class _Writer:
    archive: zipfile.ZipFile

    def encode(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": str(value)}
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if STORABLE.get(type(value).__name__) is type(value):
            return {"object": type(value).__name__, "fields": self._each(_fields(value))}
        if isinstance(value, list | tuple):
            items = [self.encode(item) for item in value]
            return items if isinstance(value, list) else {"tuple": items}
        if isinstance(value, Mapping):
            return {"dict": self._each(value)}
        if isinstance(value, np.ndarray) and value.dtype == object:
            return {"objects": self.encode(value.tolist())}
        return self._member(value)

    def _each(self, values: Mapping[str, Any]) -> dict[str, Any]:
        if not all(isinstance(name, str) for name in values):
            raise TypeError("Only dicts with text keys can be stored.")
        return {name: self.encode(item) for name, item in values.items()}

    def _member(self, value: Any) -> dict[str, str]:
        kinds = {np.ndarray: "npy", pd.DataFrame: "parquet", bytes: "bytes"}
        kind = next((name for cls, name in kinds.items() if isinstance(value, cls)), None)
        if kind is None:
            raise TypeError(f"{type(value).__name__} is not storable.")
        name = f"{len(self.archive.infolist())}.{kind}"
        with self.archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
            if kind == "npy":
                np.save(member, value, allow_pickle=False)
            else:
                member.write(value.to_parquet() if kind == "parquet" else value)
        return {kind: name}


def _fields(value: Any) -> Mapping[str, Any]:
    if isinstance(value, BaseEstimator):
        fitted = {name: item for name, item in vars(value).items() if _is_fitted(name)}
        return value.get_params(deep=False) | fitted
    if isinstance(value, tuple):
        return value._asdict()  # type: ignore[attr-defined]
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.init}


def _is_fitted(name: str) -> bool:
    return name.endswith("_") and not name.startswith("_")


def _decode(node: Any, archive: zipfile.ZipFile) -> Any:
    match node:
        case list():
            return [_decode(item, archive) for item in node]
        case {"tuple": items}:
            return tuple(_decode(items, archive))
        case {"dict": items}:
            return {name: _decode(item, archive) for name, item in items.items()}
        case {"object": name, "fields": fields}:
            return _build(name, _decode({"dict": fields}, archive))
        case {"objects": items}:
            return np.array(_decode(items, archive), dtype=object)
        case {"float": text}:
            return float(text)
        case {"npy": name}:
            with archive.open(name) as member:
                return np.lib.format.read_array(member, allow_pickle=False)
        case {"parquet": name}:
            return pd.read_parquet(io.BytesIO(archive.read(name)))
        case {"bytes": name}:
            return archive.read(name)
        case dict():
            raise ValueError(f"Unknown entry {list(node)}.")
    return node


def _build(name: str, fields: dict[str, Any]) -> Any:
    for key in MODEL_KEYS:
        if name not in STORABLE:
            model_spec(key)  # Importing a model registers its classes.
    cls = STORABLE[name]
    if not issubclass(cls, BaseEstimator):
        return cls(**fields)
    estimator = cls(**{name: item for name, item in fields.items() if not _is_fitted(name)})
    vars(estimator).update({name: item for name, item in fields.items() if _is_fitted(name)})
    return estimator
