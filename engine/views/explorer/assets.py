"""Where the explorer's scripts and styles are."""

import zlib
from functools import cache
from pathlib import Path

import plotly

STATIC = Path(__file__).parent / "static"
PLOTLY_BUNDLE = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"


@cache
def modules() -> dict[str, Path]:
    return {path.name: path for path in sorted(STATIC.glob("*.js"))}


@cache
def styles() -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(STATIC.glob("*.css")))


@cache
def version() -> str:
    """Changes with any script, so that a browser may keep them for good."""
    sources = b"".join(path.read_bytes() for path in modules().values())
    return f"{zlib.crc32(sources + plotly.__version__.encode()):x}"
