"""The rows that no box has taken yet, and the peeling of one box from them."""

from dataclasses import dataclass, replace

import numpy as np

from ...types import Bools, Floats, Ints
from .bins import Bins
from .peeling import NEVER, PeelingGoal, peel, sort_out, tally_exits


@dataclass(frozen=True, eq=False)
class Peeling:
    """After k of the `steps`, the box allows the slots whose `peeled_at` is above k."""

    peeled_at: Ints
    steps: int

    def box(self, step: int) -> Bools:
        return self.peeled_at > step


@dataclass(frozen=True, eq=False)
class Pool:
    """`members` are positions in `codes` and `amounts`, whose columns are COUNT, ROWS, WEIGHT and TOTAL."""

    bins: Bins
    codes: Ints
    amounts: Floats
    members: Ints

    @classmethod
    def of(cls, bins: Bins, codes: Ints, target: Floats, weight: Floats, worth: Floats | float = 1.0) -> "Pool":
        amounts = np.column_stack(np.broadcast_arrays(1.0, worth, weight, weight * target))
        return cls(bins, np.ascontiguousarray(codes), amounts, np.arange(len(target)))

    def only(self, members: Ints) -> "Pool":
        return replace(self, members=members)

    def sums(self) -> Floats:
        """The sums of the amounts, then of weight × target²."""
        return self.along(Peeling(np.full(self.bins.start[-1], NEVER), 0))[0]

    def peel(self, goal: PeelingGoal) -> Peeling:
        bins, peeled_at = self.bins, np.full(self.bins.start[-1], NEVER)
        steps = peel(self.codes, bins.start, bins.is_category, self.members.copy(), self.amounts, goal, peeled_at)
        return Peeling(peeled_at, steps)

    def along(self, peeling: Peeling) -> Floats:
        """The `sums` of the members inside the box at each step of a peeling."""
        columns = self.bins.limited(peeling.box(peeling.steps))
        return tally_exits(
            self.codes, self.bins.start, columns, self.members, self.amounts, peeling.peeled_at, peeling.steps
        )

    def verdicts(self, allowed: Bools) -> Ints:
        """For each member: -1 if it is in the box, the one slot that keeps it out, or -2 if there are more."""
        return sort_out(self.codes, self.bins.start, self.bins.limited(allowed), self.members, allowed)

    def outside(self, allowed: Bools) -> "Pool":
        return self.only(self.members[self.verdicts(allowed) != -1])
