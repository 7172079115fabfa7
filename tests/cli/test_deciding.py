import io
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

from tests.cli.test_commands import outputs, skewlens  # noqa: F401
from tests.tables import claims

RUN = "run claims.csv --target outcome --models tree --out out"


def test_both_thresholds_and_shares_of_an_amount_reach_results_scores_and_sql(skewlens, tmp_path):  # noqa: F811
    costs = "--cost fn=1,500+45% --cost fp=8,5% --cost review=3 --amount-column amount"
    assert skewlens(f"{RUN} --rule precision:0,5 --review-rule alerts:1,200 {costs} --volume 4,000")[0] == 0
    scores, results = outputs(tmp_path)
    scored = pd.read_csv(io.StringIO(skewlens("score out claims.csv")[1]))
    test = scored.iloc[scores["row"][scores["part"] == "test"]]
    fraud, decision = test["outcome"] == "fraud", test["decision"]
    assert set(decision) == {"flag", "review", "pass"}
    cases = [decision == "review", fraud & (decision == "pass"), ~fraud & (decision == "flag")]
    cost = np.select(cases, [3, 1500 + 0.45 * test["amount"], 0.085 * test["amount"]]).sum()
    assert results["models"]["tree"]["review"]["cost"] == pytest.approx(cost * 4000 / len(test))
    with closing(sqlite3.connect(":memory:")) as database:
        claims(1500).to_sql("new_rows", database, index=False)
        assert pd.read_sql(skewlens("sql out")[1], database)["decision"].tolist() == scored["decision"].tolist()


def test_score_can_add_the_probability_at_the_base_rate_in_use(skewlens):  # noqa: F811
    assert "go to review" in skewlens(f"{RUN} --base-rate 0,5% --review-rule alerts:50")[1]
    scored = pd.read_csv(io.StringIO(skewlens("score out claims.csv --at-base-rate")[1]))
    assert scored["score_at_base_rate"].mean() == pytest.approx(0.005, rel=0.5)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--cost fp=8% --cost fn=1", "--amount-column"),
        ("--cost fp=1+2 --cost fn=1", "20+45%"),
        ("--cost fp=1 --cost fn=1 --cost review=1", "--review-rule"),
        ("--review-rule next", "not a threshold rule"),
        ("--review-rule guaranteed-recall:0.999", "guarantee"),
        ("--volume 5%", "number of rows"),
        ("--base-rate half", "not a number"),
    ],
)
def test_a_choice_that_cannot_be_read_is_refused_by_name(skewlens, options, cause):  # noqa: F811
    status, _, message = skewlens(f"{RUN} {options}")
    assert status == 2
    assert cause in message
