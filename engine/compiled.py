"""The one way in which numba kernels are declared."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# For a kernel that only other kernels call: compiling its entries from Python and C would be wasted.
NO_ENTRY = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def kernel(**options: Any) -> Callable[[Function], Function]:
    """Compile a function to cached, serial code that releases the GIL, so that threads can share the work.

    numba names a cache file after the function, and stores references to modules inside it. The engine
    imports as `engine` or `skewlens.engine`, so each name needs its own file. numba also misses edits to
    a kernel that is called from another file, so the name covers every kernel file in the folder.
    """

    def declare(function: Function) -> Function:
        package = function.__module__.partition(".")[0]
        sources = _kernel_sources_checksum(Path(function.__code__.co_filename).parent)
        function.__qualname__ += f"_{package}_{sources:x}"
        # Left unset, fastmath is inherited from whichever caller is compiled first, and results would vary with that.
        settings: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": False} | options
        return cast(Function, numba.njit(cache=can_cache(function), **settings)(function))

    return declare


def can_cache(function: Callable[..., Any]) -> bool:
    """Whether numba may write beside the function's file, in the user's cache folder or in NUMBA_CACHE_DIR."""
    try:
        numba.njit(cache=True)(function)
    except RuntimeError:
        return False
    return True


@cache
def _kernel_sources_checksum(folder: Path) -> int:
    sources = (path.read_bytes() for path in sorted(folder.glob("*.py")))
    return zlib.crc32(b"".join(source for source in sources if b"@kernel" in source))
