"""Waits on the command line and in Python."""

import io
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from engine.analysis.opening import open_file
from engine.analysis.saving import from_archive, to_archive
from engine.analysis.scoring import score_file
from engine.analysis.session import Analysis
from engine.data.dataset import Question
from engine.data.source import Source
from engine.evaluation.tables import leaderboard
from engine.exports.documents import report_of
from engine.models.registry import MAIN_MODELS
from engine.models.rows import Sample
from engine.models.schema import Schema
from engine.training.sampling import METHODS, Sampling
from engine.training.variant import Search, Variant
from engine.training.warm_up import warm_up

from .driving import ROOT
from .stopwatch import Stopwatch

SAMPLERS = {method: title for method, (title, _) in METHODS.items() if method != "none"}
TRIALS = 8


def command_waits(path: Path, target: str, folder: Path) -> dict[str, float]:
    timed, out = Stopwatch(), folder / "out"
    run = ["run", path, "--target", target, "--out", out, "--models"]
    main_steps = {
        "`inspect`": ["inspect", path],
        "`run --models all`, report and saving included": [*run, "all"],
        "`score` the whole table with the forest": ["score", out, path, "--model", "forest"],
    }
    steps = main_steps | {f"`run --models tree --tune {TRIALS}`": [*run, "tree", "--tune", TRIALS]}
    steps |= {f"`run --models logistic --sampling {name}`": [*run, "logistic", "--sampling", name] for name in METHODS}
    for step, words in steps.items():
        command = [sys.executable, "-m", "engine", *map(str, words)]
        with timed(step):
            process = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL)
            with (
                timed.peak_memory(f"Peak memory of `{words[0]}`", process.pid) if step in main_steps else nullcontext()
            ):
                if process.wait():
                    raise RuntimeError(f"{step} failed.")
    return timed.waits


def python_waits(path: Path, target: str, _: Path) -> dict[str, float]:
    timed = Stopwatch()
    warm_up(*MAIN_MODELS)
    with timed("Read, check and split"):
        analysis = Analysis(open_file(source := Source.from_path(path), Question(target), models=()))
    variants = {f"Fit and validate: {key}": Variant(key, key) for key in MAIN_MODELS}
    variants[f"Tune the tree, {TRIALS} trials"] = Variant("tuned", "tree", search=Search(TRIALS))
    variants["Fit and validate: tree with SMOTE"] = Variant("resampled", "tree", sampling=Sampling("smote"))
    for step, variant in variants.items():
        with timed(step):
            analysis.fit([analysis.add(variant)])
            analysis.fitting.wait()
    for variant in analysis.variants[len(MAIN_MODELS) :]:
        analysis.remove(variant)

    dataset = analysis.require_dataset()
    frame, y = dataset.X.iloc[dataset.train], dataset.y[dataset.train]
    schema = Schema.learn(frame)
    rows = Sample(schema.encode(frame), np.arange(len(y)), y, np.ones(len(y)))
    Sampling("under")(rows, schema, 0)
    for method, title in SAMPLERS.items():
        with timed(f"Resample the training rows once: {title}"):
            Sampling(method)(rows, schema, 0)

    with timed("Leaderboard with intervals, six models"):
        leaderboard(analysis.evaluation, "test")
    with timed("Report"):
        report_of(analysis.state)
    with timed("Save"):
        archive = to_archive(analysis.state)
    with timed("Reopen"):
        from_archive(io.BytesIO(archive), "analysis")
    with timed("Score the whole table with the forest"):
        score_file(analysis.state, analysis.results()[1], source)
    return timed.waits
