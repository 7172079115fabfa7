"""The prepare command: compiles the models now, into numba's cache, so that no first fit waits for that."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

# Models that share kernels stay in one process, so that no two write the same cache file.
_GROUPS = (("tree", "forest", "boosting"), ("mars", "prim"), ("hme", "mlp"))


def compile_models() -> None:
    with ProcessPoolExecutor(len(_GROUPS), get_context("spawn")) as pool:
        list(pool.map(_compile, _GROUPS))


def _compile(keys: tuple[str, ...]) -> None:
    from ..training.warm_up import warm_up, warm_up_samplers

    warm_up(*keys)
    if "prim" in keys:  # The search for neighbours shares a kernel with it.
        warm_up_samplers()
