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

from ..memory import memory_limit
from ..storable import TAGS
from .records import Record, build, fields_of


def dump(value: Any, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        tree = _Writer(archive).encode(value)
        archive.writestr(zipfile.ZipInfo("value.json"), json.dumps(tree, allow_nan=False))


def dumps(value: Any) -> bytes:
    buffer = io.BytesIO()
    dump(value, buffer)
    return buffer.getvalue()


def loads(data: bytes) -> Any:
    return build(read_records(data))


def read_records(data: bytes) -> Any:
    """The stored value, with a `Record` in the place of each object."""
    with open_zip(io.BytesIO(data)) as archive:
        return _decode(json.loads(archive.read("value.json")), archive)


def open_zip(file: Any) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(file)
    if sum(member.file_size for member in archive.infolist()) > memory_limit() / 2:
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
        if type(value) in TAGS:
            return {"object": TAGS[type(value)], "fields": self._each(fields_of(value))}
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


def _decode(node: Any, archive: zipfile.ZipFile) -> Any:
    match node:
        case list():
            return [_decode(item, archive) for item in node]
        case {"tuple": items}:
            return tuple(_decode(items, archive))
        case {"dict": items}:
            return {name: _decode(item, archive) for name, item in items.items()}
        case {"object": tag, "fields": fields}:
            return Record(tag, _decode({"dict": fields}, archive))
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
