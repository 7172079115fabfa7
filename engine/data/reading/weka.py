"""Reads ARFF, the format of Weka and OpenML, and KEEL's variant of it."""

import re

import pyarrow as pa

from ...errors import InputError
from ...notes import Remedy
from ..limits import check_cell, check_shape
from ..source import Bytes, Kind, ReadOptions, Source
from .cells import Cells

OPENING = re.compile(rb"(?is)\s*(?:%.{0,100000}?\n\s*)?@relation\b")
_NAME = r"""^\s*@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*"""
# The library knows neither dates nor KEEL's additions, and would cut the decimals off an 'integer'.
_AS_PLAIN_ARFF = (
    (_NAME + r"(?:real|integer|numeric)\b.*", r"@attribute \1 numeric"),
    (_NAME + r"date\b.*", r"@attribute \1 string"),
    (_NAME + r"\{", r"@attribute \1 {"),
    (r"^\s*@relation\b.*", "@relation table"),
    (r"^\s*@(inputs?|outputs?)\b.*", ""),
)


def read_arff(data: Bytes, source: Source) -> Cells:
    import arff  # type: ignore[import-untyped]

    lines = str(data, "utf-8").replace("<null>", "?").replace("\r\n", "\n").split("\n")
    check_cell(max(map(len, lines)), f"A line of {source.name}")
    start = next((at for at, line in enumerate(lines) if line.strip().lower().startswith("@data")), len(lines))
    # Published files have comments that run on without their mark.
    first = next((at for at, line in enumerate(lines) if line.strip().lower().startswith("@relation")), 0)
    lines[:first] = [""] * first
    for pattern, replacement in _AS_PLAIN_ARFF:
        lines[:start] = [re.sub(pattern, replacement, line, flags=re.IGNORECASE) for line in lines[:start]]
    check_shape(len(lines) - start - 2, sum(line.startswith("@attribute") for line in lines[:start]), source.name)
    try:
        found = arff.loads("\n".join(lines))
    except arff.ArffException as error:
        drop = Remedy(f"Drop line {error.line}", {"drop_rows": (*source.options.drop_rows, error.line)})
        raise InputError(
            f"Line {error.line} of {source.name} does not fit its ARFF declarations; mend or drop that line.",
            "broken-line",
            (drop,) if error.line > start + 1 else (),
        ) from error
    except (ValueError, IndexError) as error:
        raise InputError(f"{source.name} starts like an ARFF file, but its declarations cannot be read.") from error
    declared = found["attributes"]
    columns = [
        pa.chunked_array([cells], pa.float64() if kind == "NUMERIC" else pa.string())
        for (_, kind), cells in zip(declared, zip(*found["data"], strict=True), strict=False)
    ]
    # Two values, such as 0 and 1, mean the same as numbers and as labels.
    kinds: list[tuple[str, Kind]] = [
        (name, "category") for name, kind in declared if isinstance(kind, list) and len(kind) > 2
    ]
    return Cells(
        [name for name, _ in declared][: len(columns)], columns, ReadOptions(kinds=tuple(kinds)), format="arff"
    )
