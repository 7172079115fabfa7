"""Serves explainerdashboard's classification statistics for one column of scores: FILE.npz PORT."""

import sys
from typing import Any

import numpy as np
import pandas as pd
from explainerdashboard import ClassifierExplainer, ExplainerDashboard
from explainerdashboard.custom import ClassifierModelStatsComposite


class GivenScores:
    def predict_proba(self, frame: pd.DataFrame) -> Any:
        return np.column_stack([1 - frame["score"], frame["score"]])

    def predict(self, frame: pd.DataFrame) -> Any:
        return (frame["score"].to_numpy() > 0.5).astype(int)


rows = np.load(sys.argv[1])
frame = pd.DataFrame({"score": rows["scores"]})
explainer = ClassifierExplainer(GivenScores(), frame, rows["actual"].astype(int), shap="kernel")
dashboard = ExplainerDashboard(explainer, ClassifierModelStatsComposite)
dashboard.run(port=int(sys.argv[2]), host="127.0.0.1", use_waitress=True)
