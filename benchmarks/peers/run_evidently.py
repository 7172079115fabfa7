"""Evidently's drift and classification reports on two scored tables. Prints the CPU seconds of each step as JSON."""

import json
import os
import sys
import time

os.environ["DO_NOT_TRACK"] = "1"  # Before the import, so that it sends no telemetry.

import evidently  # type: ignore[import-not-found]
import pandas as pd
from evidently.presets import ClassificationPreset, DataDriftPreset  # type: ignore[import-not-found]

old, new, threshold, out = sys.argv[1:]
started = time.process_time()
frames = [pd.read_csv(path) for path in (old, new)]
definition = evidently.DataDefinition(
    numerical_columns=[name for name in frames[0] if name.startswith("x")] + ["score"],
    categorical_columns=[name for name in frames[0] if name.startswith("c")],
    classification=[evidently.BinaryClassification(target="y", prediction_probas="score")],
)
reference, current = (evidently.Dataset.from_pandas(frame, data_definition=definition) for frame in frames)
report = evidently.Report([DataDriftPreset(), ClassificationPreset(probas_threshold=float(threshold))])
found = report.run(current, reference)
figures = time.process_time() - started
found.save_html(out)
print(json.dumps({"version": evidently.__version__, "figures": figures, "report": time.process_time() - started}))
