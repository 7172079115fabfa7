"""The prepare command: compiles the models now, into numba's cache, so that no first fit waits for that."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from ..errors import InputError

# Models that share kernels stay in one process, so that no two write the same cache file.
_GROUPS = (("tree", "forest", "boosting"), ("mars", "prim"), ("hme", "mlp"))


def compile_models() -> None:
    from ..compiled import can_cache

    if not can_cache(compile_models):
        raise InputError(
            "The compiled models cannot be kept, since neither the install nor your cache folder is writable. "
            "Set NUMBA_CACHE_DIR to a folder that is. Without one, the models compile again in every run."
        )
    with ProcessPoolExecutor(len(_GROUPS), get_context("spawn")) as pool:
        list(pool.map(_compile, _GROUPS))


def _compile(keys: tuple[str, ...]) -> None:
    from ..training.warm_up import warm_up, warm_up_samplers

    warm_up(*keys)
    if "prim" in keys:  # The search for neighbours shares a kernel with it.
        warm_up_samplers()
