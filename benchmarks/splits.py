"""How near each way of judging comes to the truth. Writes docs/benchmarks/splits.md."""

import argparse

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from engine import choose_threshold
from engine.data.building import build_dataset
from engine.data.dataset import Question
from engine.data.reading import read_table
from engine.data.samples import SAMPLES
from engine.data.source import Source
from engine.progress import Monitor
from engine.training.result import Result
from engine.training.run import fit_variant
from engine.training.variant import Variant
from engine.training.workers import Threads

from .driving import ROOT

PAGE = ROOT / "docs" / "benchmarks" / "splits.md"
WORKERS = Threads()
SETTINGS = {"forest": {"n_estimators": 100}}
NEW_ROWS = 20_000
DRAWN_ROWS = 2500

TEXT = """# How well a split judges

Written by `python -m benchmarks.splits`. The forest has 100 trees; every other setting is the default.

## Small studies

Simulated trials of 800 rows and 6 columns, with 60 to 100 events. The error is the root mean square gap between the
ROC AUC that is reported and that of the final model on {new:,} new rows. The aim is a ratio of at most 0.65.

| Model | Trials | Error of one split | Error of cross-validation | Ratio | Bias of cross-validation |
|---|---|---|---|---|---|
{small}

## A budget of alerts under a time split

Each trial deals {drawn:,} rows of a sample table out in a random order of time, so nothing drifts. The threshold for
`alerts:5%` is chosen on validation rows, and applied to all the rows that no model trained on. The aim is a mean from
4.5% to 5.5%; after ± comes its standard error. `--refit-latest` shows what keeping the latest rows back
costs in ROC AUC.

| Table | Model | Trials | Flagged | With `--refit-latest` | ROC AUC | With `--refit-latest` |
|---|---|---|---|---|---|---|
{alerts}
"""


def fit(frame: pd.DataFrame, question: Question, model: str) -> Result:
    dataset = build_dataset(read_table(Source("trial.csv", frame.to_csv(index=False).encode())), question)
    variant = Variant(model, model, SETTINGS.get(model, {}))
    return Result("", variant, fit_variant(dataset, variant, WORKERS, Monitor()), dataset)


def patients(rows: int, random: np.random.Generator) -> pd.DataFrame:
    x = random.normal(size=(rows, 6)).round(3)
    risk = -2.75 + 0.9 * x[:, 0] + 0.6 * x[:, 1] + 0.5 * (x[:, 2] > 0.5) + 0.4 * x[:, 0] * x[:, 3] - 0.2
    return pd.DataFrame(x).add_prefix("x").assign(event=1 * (random.logistic(size=rows) < risk))


def small_study(model: str, trials: int) -> str:
    random = np.random.default_rng(0)
    new, errors = patients(NEW_ROWS, random), list[list[float]]()
    while len(errors) < trials:
        if not 60 <= (frame := patients(800, random)).event.sum() <= 100:
            continue
        errors.append([])
        for question in (Question("event", evaluate="holdout"), Question("event")):
            scored = (result := fit(frame, question, model)).scored("test")
            truth = roc_auc_score(new.event, result.score(new[list(result.dataset.columns)]))
            errors[-1].append(roc_auc_score(scored.actual, scored.scores) - truth)
    single, folded = np.sqrt(np.mean(np.square(errors), axis=0))
    bias = np.mean(errors, axis=0)[1]
    return f"| {model} | {trials} | {single:.4f} | {folded:.4f} | {folded / single:.2f} | {bias:+.4f} |"


def alerts(sample: str, model: str, trials: int) -> str:
    frame, asked = read_table(SAMPLES[sample].source()).frame, SAMPLES[sample].question
    figures = np.empty((2, 2, trials))
    for trial in range(trials):
        dealt = frame.sample(frac=1, random_state=trial).assign(time=np.arange(len(frame)))
        for refit in (0, 1):
            question = Question(asked.target, split="time", split_column="time", refit_latest=bool(refit), seed=trial)
            result = fit(dealt[:DRAWN_ROWS], question, model)
            validation, new = result.scored("validation"), dealt[len(result.dataset.train) :]
            scores = result.score(new[list(result.dataset.columns)])
            flagged = np.mean(scores > choose_threshold(validation.actual, validation.scores, "alerts:5%"))
            figures[:, refit, trial] = flagged, roc_auc_score(new[asked.target].isin(asked.positive), scores)
    rates = [f"{rate.mean():.1%} ± {100 * rate.std() / np.sqrt(trials):.1f}" for rate in figures[0]]
    aucs = [f"{auc.mean():.3f}" for auc in figures[1]]
    return f"| {' | '.join([sample, model, str(trials), *rates, *aucs])} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200)
    trials = parser.parse_args().trials
    small = [small_study(model, trials) for model in ("logistic", "forest", "tree")]
    tables, models = ("telecom_churn", "bank_marketing"), ("forest", "boosting")
    timed = [alerts(sample, model, trials // 5) for sample in tables for model in models]
    text = TEXT.format(new=NEW_ROWS, drawn=DRAWN_ROWS, small="\n".join(small), alerts="\n".join(timed))
    PAGE.parent.mkdir(exist_ok=True)
    PAGE.write_text(text, encoding="utf-8")
    print(text)


if __name__ == "__main__":
    main()
