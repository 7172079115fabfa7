"""Which rows each tree of a forest is grown on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...compiled import kernel
from ...types import Floats, Ints
from .grower import random_below

_CERTAIN = 1 << 30


class Draw(NamedTuple):
    """Each tree takes `sizes[s]` rows from `pool[bounds[s] : bounds[s + 1]]`, for each stratum s.

    Draws with replacement follow the rows' weights by Walker's method: a place picked evenly gives its own row
    with a chance of `keep`, and otherwise its `alias`. Both are empty where the weights are equal.
    """

    pool: Ints
    bounds: Ints
    sizes: Ints
    replace: bool
    keep: Floats
    alias: Ints

    @classmethod
    def of(cls, strata: Sequence[Ints], size: int, replace: bool, weight: Floats) -> "Draw":
        """`size` rows from each stratum, or all that it has if they are not replaced."""
        pool, bounds = np.concatenate(strata).astype(np.uint32), np.cumsum([0, *map(len, strata)])
        sizes = np.array([size if replace else min(size, len(stratum)) for stratum in strata])
        if not replace or np.ptp(weight[pool]) == 0:
            return cls(pool, bounds, sizes, replace, np.empty(0), pool[:0])
        keep, alias = np.concatenate([weight[stratum] / weight[stratum].mean() for stratum in strata]), pool.copy()
        for part in map(slice, bounds[:-1], bounds[1:]):
            _share_out(pool[part], keep[part], alias[part], np.argsort(keep[part] >= 1, kind="stable"))
        return cls(pool, bounds, sizes, replace, keep, alias)


@kernel(_nrt=False)
def _share_out(pool: Ints, keep: Floats, alias: Ints, light_first: Ints) -> None:
    """Fill each light row's place from a heavy row, which joins the light ones once it has given its excess."""
    heavy = 0
    for done, place in enumerate(light_first):
        while heavy < len(pool) and (heavy <= done or keep[light_first[heavy]] < 1):
            heavy += 1
        if keep[place] < 1 and heavy < len(pool):
            alias[place] = pool[light_first[heavy]]
            keep[light_first[heavy]] -= 1 - keep[place]


@kernel(_nrt=False)
def draw_rows(draw: Draw, random: Ints, copies: Ints) -> None:
    """Count in `copies` how often each row is drawn."""
    for row in range(len(copies)):
        copies[row] = 0
    for stratum in range(len(draw.sizes)):
        start, stop, wanted = draw.bounds[stratum], draw.bounds[stratum + 1], draw.sizes[stratum]
        if not draw.replace:
            for index in range(start, stop):
                taken = random_below(random, stop - index) < wanted
                copies[draw.pool[index]] += taken
                wanted -= taken
            continue
        for _ in range(wanted):
            place = np.uint64(start + random_below(random, stop - start))
            row = draw.pool[place]
            if len(draw.keep):
                other = draw.alias[place]
                row = row if random_below(random, _CERTAIN) < draw.keep[place] * _CERTAIN else other
            copies[row] += 1
