import base64
import gzip
import json
import re

import numpy as np

from engine.evaluation.business import Costs
from engine.evaluation.decisions import Decisions
from engine.exports.documents import report_of
from tests.scores import SCORE_COLUMNS, scored_table
from tests.tables import claims, fitted, loaded


def embedded(report):
    return json.loads(re.search(r'<script id="report-data"[^>]*>(.*?)</script>', report)[1])


def words(report):
    return " ".join(re.sub(r"<[^>]+>", " ", report[report.index("<main>") : report.index("</main>")]).split())


def test_a_report_holds_none_of_the_tables_rows():
    table = claims().assign(claimant=[f"person-{number:05}" for number in range(1200)])
    analysis = fitted(table, "tree", "prim")
    report = report_of(analysis.state)
    data = embedded(report)
    assert "person-0" not in report
    # A column's values could only hide in a long list or in a packed array.
    assert max(len(run) for run in re.findall(r"\[[-\d., e]*\]|\"bdata\": \"[^\"]*\"", json.dumps(data))) < 3000
    assert len(data["scores"]) == 2


def test_its_scores_say_nothing_of_the_order_of_rows():
    analysis = loaded(scored_table(), scores=SCORE_COLUMNS)
    packed = gzip.decompress(base64.b64decode(next(iter(embedded(report_of(analysis.state))["scores"].values()))))
    scores = analysis.results()[0].scored("test").scores
    assert np.sort(scores).tobytes() in packed
    assert scores[:3].tobytes() not in packed


def test_it_says_how_the_threshold_was_chosen_and_what_it_gains():
    analysis = loaded(scored_table(), scores=SCORE_COLUMNS)
    result = analysis.results()[2]
    test = result.scored("test")
    caught = int(test.actual[test.scores > 650].sum())
    decisions = Decisions(model="points", costs=Costs(tp=-100, fp=0, fn=0))
    analysis.decide(lambda _: decisions.with_threshold(result.key, 650, "test"))
    text = words(report_of(analysis.state))
    for expected in (
        "Use points, and flag scores above 650",
        f"Catches {caught} ",
        f"Gains {100 * caught:,} for 600 rows",
        "set while looking at these same rows",
        "points was picked by hand; crowded did best",
    ):
        assert expected in text


def test_a_regression_report_has_a_leaderboard_and_pictures_but_no_slider():
    analysis = fitted(claims().drop(columns="outcome"), "tree", "logistic", target="amount", task="regression")
    report = report_of(analysis.state)
    assert "to predict amount" in words(report)
    assert "RMSE" in words(report)
    assert embedded(report)["explorer"] is None
    assert len(embedded(report)["figures"]) >= 2
