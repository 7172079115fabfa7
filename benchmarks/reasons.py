"""How right and how quick contributions are: `python -m benchmarks.reasons` writes docs/benchmarks/reasons.md.

It needs shap and woodelf-explainer beside Skewlens. Times are CPU time on one thread.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from threadpoolctl import threadpool_limits

from engine.analysis.opening import open_file
from engine.analysis.session import Analysis
from engine.api.explaining import contributions
from engine.data.dataset import Question
from engine.data.source import Source
from engine.inspection.background import Background
from engine.inspection.changes import smallest_changes
from engine.inspection.explainer import Explainer
from engine.inspection.reasons import explain_row
from engine.inspection.shapley import shapley_values
from engine.models.registry import MODEL_KEYS, model_spec
from engine.training.sampling import Sampling
from engine.training.variant import Variant
from engine.types import Floats

from .tables import rare_events

ROOT = Path(__file__).resolve().parents[1]
FEW = ["age", "job", "balance", "contact", "month", "poutcome"]
CORRECTED = Variant("Forest, undersampled and corrected", "forest", sampling=Sampling("under"))
oracles = import_module("tests.inspection.oracles")


def _timed(work: Callable[[], Any], rows: int = 1) -> tuple[Any, float]:
    """The answer, and milliseconds a row."""
    started = time.process_time()
    return work(), 1000 * (time.process_time() - started) / rows


def _explainers(frame: pd.DataFrame, *more: Variant) -> list[Explainer]:
    source = Source("table.csv", frame.to_csv(index=False).encode())
    question = Question(frame.columns[-1], split="stratified", evaluate="holdout")
    analysis = Analysis(open_file(source, question, models=MODEL_KEYS))
    for variant in more:
        analysis.add(variant)
    analysis.fit()
    analysis.fitting.wait()
    return [Explainer(result, analysis.state.basis.table) for result in analysis.state.results]


def _test_rows(explainer: Explainer, size: int) -> pd.DataFrame:
    dataset = explainer.result.dataset
    return explainer.table.frame.iloc[dataset.rows[dataset.test]].sample(size, random_state=0)


def _accuracy() -> Iterator[str]:
    bank = pd.read_csv(ROOT / "sample_data/bank_marketing.csv")
    yield "| Model | Background of 100 | Background of 300 |\n|---|---|---|"
    for explainer in _explainers(bank[[*FEW, bank.columns[-1]]], CORRECTED):
        shares = []
        for size, rows in ((100, 200), (300, 100)):
            X = explainer.encode(_test_rows(explainer, rows))
            typical = explainer.encode(explainer.typical_rows.sample(size, random_state=1))
            background = Background.of(explainer.score, typical)
            found = shapley_values(explainer.score, X, explainer.sampler(background))
            shares.append(f"{oracles.leading_share(found, oracles.exact_shapley(explainer.score, X, typical)):.1%}")
        yield f"| {explainer.result.name} | {' | '.join(shares)} |"


def _long_run(score: Callable[[Floats], Floats], X: Floats, typical: Floats) -> Floats:
    """Plain sampling of 4,000 orders of the columns, with the whole model."""
    rng, steps = np.random.default_rng(5), np.arange(X.shape[1] + 1)[:, None]
    places = rng.random((2000, X.shape[1])).argsort(axis=1)
    places, starts = np.concatenate([places, X.shape[1] - 1 - places]), np.resize(typical, (4000, X.shape[1]))
    values = []
    for row in X:
        mixed = np.where(places[:, None] < steps, row, starts[:, None]).reshape(-1, len(row))
        credits = np.diff(score(np.asfortranarray(mixed)).reshape(len(places), -1))
        values.append(np.take_along_axis(credits, places, axis=1).mean(axis=0))
    return np.array(values)


def _per_row(explain: Callable[[Any], Any], rows: Any) -> float:
    explain(rows[:1])
    return _timed(partial(explain, rows), len(rows))[1]


def _tree_explainers(X: Floats, y: pd.Series, background: Floats) -> dict[str, float]:
    """Their time is a sum over trees, so it is taken on some and scaled to 500."""
    shap, woodelf = import_module("shap"), import_module("woodelf")
    forest, few = (RandomForestClassifier(trees, min_samples_split=11, random_state=0).fit(X, y) for trees in (50, 2))
    against = partial(shap.TreeExplainer(forest, background).shap_values, check_additivity=False)
    batch = partial(woodelf.WoodelfExplainer(few, pd.DataFrame(background).add_prefix("x")).shap_values, verbose=False)
    rows = pd.DataFrame(X).add_prefix("x")
    return {
        "shap, tree": 10 * _per_row(shap.TreeExplainer(forest).shap_values, X[:50]),
        "shap, tree with the background": 10 * _per_row(against, X[:50]),
        "woodelf, 100 rows at once": 250 * _timed(partial(batch, rows[:100]), 100)[1],
        "woodelf, 5,000 rows at once": 250 * _timed(partial(batch, rows[:5000]), 5000)[1],
    }


def _speed(frame: pd.DataFrame) -> Iterator[str]:
    shap, X, y = import_module("shap"), frame.iloc[:, :-1], frame.iloc[:, -1]
    rows, known = X.iloc[:100], X.iloc[100:]
    typical = known.sample(100, random_state=1)
    yield "| Model | Skewlens, ms a row | Leading reason right | Peer | Peer, ms a row | Times as fast |"
    yield "|---|---|---|---|---|---|"
    for key in MODEL_KEYS:
        model = model_spec(key).classifier(random_state=0).fit(known, y.iloc[100:])
        model.set_params(**{"n_jobs": 1} if "n_jobs" in model.get_params() else {})
        encoded, background = model.encode(rows), model.encode(typical)
        contributions(model, rows[:1], typical)
        found, ours = _timed(partial(contributions, model, rows, typical), len(rows))
        right = oracles.leading_share(found.to_numpy(), _long_run(model.score_encoded, encoded, background))
        if key == "forest":
            peers = _tree_explainers(np.nan_to_num(model.encode(X)), y, np.nan_to_num(background))
        else:
            explain = partial(shap.PermutationExplainer(model.score_encoded, background), silent=True)
            peers = {"shap, permutation": _per_row(explain, encoded[:5])}
        for name, theirs in peers.items():
            figures = f"{ours:.2f} | {right:.0%} | {name} | {theirs:.1f} | {theirs / ours:.1f}"
            yield f"| {model_spec(key).title} | {figures} |"


def _waits(frame: pd.DataFrame) -> Iterator[str]:
    yield "| Model | What if | One row's reasons | Smallest changes | Reasons, a row of 100 |\n|---|---|---|---|---|"
    for explainer in _explainers(frame, CORRECTED):
        rows, result = _test_rows(explainer, 11), explainer.result
        threshold = float(np.quantile(result.scored("validation").scores, 0.85))
        tasks: list[Callable[[pd.DataFrame], object]] = [
            partial(explainer.what_if, edits={explainer.columns[0]: None}),
            partial(explain_row, explainer),
            partial(smallest_changes, explainer, threshold=threshold),
        ]
        times = [np.median([_timed(partial(task, rows.iloc[[i]]))[1] for i in range(len(rows))]) for task in tasks]
        times.append(_timed(partial(explainer.contributions, _test_rows(explainer, 100)), 100)[1])
        yield f"| {result.name} | {' | '.join(f'{each:.1f}' for each in times)} |"


def main() -> None:
    churn = pd.read_csv(ROOT / "sample_data/telecom_churn.csv")
    sections = {
        "## Against brute force\n\nThe share of test rows (200, and 100 for the larger background) whose leading "
        "reason is the true one or within a tenth\nof it, on six columns of `bank_marketing`. "
        "The target is 95%.": _accuracy(),
        f"## Beside shap {version('shap')} and woodelf-explainer {version('woodelf-explainer')}\n\n"
        "A hundred rows against a background of a hundred. Accuracy is judged by "
        "plain sampling of 4,000 orders. The tree\nexplainers are exact. They get scikit-learn's forest with the same "
        "node size, timed on 50 trees (woodelf: 2) and scaled to 500.\nThe permutation explainer gets our own models' "
        "quickest entry.\nThe targets are 10 times shap on "
        "the forest and twice on the others.\n\n`telecom_churn`, 5,000 rows by 19 columns:": _speed(churn),
        "A generated table of 9,857 rows by 22 columns:": _speed(rare_events(9857, 0, numbers=16, categories=6)),
        "## One row\n\nMedian milliseconds on `telecom_churn`. The target for a what-if is 100.": _waits(churn),
    }
    lines = ["# Reasons for a row", "", "`python -m benchmarks.reasons` writes this page. Times are CPU time."]
    with threadpool_limits(1):
        for opening, table in sections.items():
            lines += ["", opening, ""]
            for line in table:
                print(line, flush=True)
                lines.append(line)
    (ROOT / "docs/benchmarks").mkdir(exist_ok=True)
    (ROOT / "docs/benchmarks/reasons.md").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
