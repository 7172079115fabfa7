from concurrent.futures import ThreadPoolExecutor

import pytest

from engine import BoostingClassifier, BoostingRegressor, LinearClassifier
from engine.errors import Cancelled
from engine.progress import Monitor
from engine.training.background import Activity
from tests.tables import claims


@pytest.mark.parametrize("estimator", [LinearClassifier, BoostingClassifier, BoostingRegressor])
def test_a_yardstick_reports_from_inside_scikit_learn_and_can_be_stopped_there(estimator):
    table, heard = claims(600), []

    def stop_at_the_third(done, _):
        heard.append(done)
        if len(heard) == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        estimator().fit(table.drop(columns="outcome"), table.outcome == "fraud", monitor=Monitor(stop_at_the_third))
    assert heard[0] < heard[1] < heard[2] < 0.5


def test_a_fit_that_the_servers_end_cuts_short_is_no_failure(caplog):
    (pool := ThreadPoolExecutor(1)).shutdown()
    activity = Activity(lambda _: pool.submit(print))
    activity.wait()
    assert (activity.state, activity.problem, caplog.text) == ("cancelled", None, "")
