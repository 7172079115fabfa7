"""Skewlens's side of one race, under the same protocol as the peers' scripts."""

import numpy as np

from .harness import all_cases
from .peers.common import load, options, timed


def main() -> None:
    case = next(case for case in all_cases() if case.name == options["case"])
    X, y, weight, test = load()
    seed = int(options["seed"])
    if case.warm_up is not None:
        case.warm_up()
    else:
        few = np.argsort(y, kind="stable")[np.linspace(0, len(y) - 1, 500).astype(int)]
        case.ours(seed).fit(X.iloc[few], y[few], None if weight is None else weight[few]).score_rows(test[:10])
    timed(lambda: case.ours(seed).fit(X, y, weight).score_rows(test))


if __name__ == "__main__":
    main()
