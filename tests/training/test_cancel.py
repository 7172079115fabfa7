from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from engine import BoostingClassifier, BoostingRegressor, LinearClassifier, MLPClassifier
from engine.errors import Cancelled
from engine.models.mlp.layout import Batches
from engine.progress import Monitor
from engine.training.background import Activity
from tests.tables import claims


@pytest.mark.parametrize("estimator", [LinearClassifier, BoostingClassifier, BoostingRegressor])
def test_a_yardstick_reports_from_inside_scikit_learn_and_can_be_stopped_there(estimator):
    table, heard = claims(600), []

    def stop_at_the_sixth(done, _):
        heard.append(done)
        if len(heard) == 6:
            raise Cancelled

    with pytest.raises(Cancelled):
        estimator().fit(table.drop(columns="outcome"), table.outcome == "fraud", monitor=Monitor(stop_at_the_sixth))
    assert heard[-3] < heard[-2] < heard[-1] < 0.5


def test_boosting_without_rows_to_stop_by_still_reports_each_round():
    heard, rows = [], np.arange(200.0)
    early_only = (rows < 100) & (rows % 3 == 0)
    BoostingClassifier(rounds=15).fit(
        rows[:, None], early_only, times=rows, monitor=Monitor(lambda *x: heard.append(x))
    )
    assert len(heard) > 15


def test_a_wide_network_with_batches_of_one_takes_few_steps_between_chances_to_stop(monkeypatch):
    table, steps, fill = claims(1200), [], Batches.filled
    monkeypatch.setattr(Batches, "filled", lambda self, table, rows: steps.append(len(rows)) or fill(self, table, rows))

    def cancel_once_training(*_):
        if steps:
            raise Cancelled

    network = MLPClassifier((1024, 1024), batch_size=1)
    with pytest.raises(Cancelled):
        network.fit(table.drop(columns="outcome"), table.outcome == "fraud", monitor=Monitor(cancel_once_training))
    assert 0 < sum(steps) <= 20


def test_a_fit_that_the_servers_end_cuts_short_is_no_failure(caplog):
    (pool := ThreadPoolExecutor(1)).shutdown()
    activity = Activity(lambda _: pool.submit(print))
    activity.wait()
    assert (activity.state, activity.problem, caplog.text) == ("cancelled", None, "")
