from dataclasses import replace

import numpy as np
import pytest

from engine.analysis.actions import apply_action
from engine.errors import InputError
from engine.evaluation.business import Costs
from engine.evaluation.decisions import Decisions
from engine.evaluation.rules import choose_threshold
from engine.evaluation.tables import rows_in_cell
from engine.evaluation.thresholds import live_pins, threshold_by_rule, threshold_of
from tests.scores import SCORE_COLUMNS, scored_table
from tests.tables import claims, finish, fitted, loaded


@pytest.fixture
def analysis():
    return loaded(scored_table(), scores=SCORE_COLUMNS)


def act(analysis, name, kind, **fields):
    """As the explorer does it, with what is on screen."""
    model = analysis.evaluation.model(name)
    shown = threshold_of(analysis.evaluation, model)
    seen = {"model": name, "key": model.key, "part": "test", "threshold": shown.value}
    standing = {"rule": shown.rule, "part": shown.part} if kind == "pin" else {}
    apply_action(analysis, {"type": kind, **seen, **standing, **fields})


def in_force(analysis, result):
    return threshold_of(analysis.evaluation, analysis.evaluation.model(result.name))


def by_rule(analysis, result, rule):
    return threshold_by_rule(analysis.evaluation, analysis.evaluation.model(result.name), rule)


def chosen_result(analysis):
    return analysis.state.result()


def reasons(analysis):
    return [in_force(analysis, result).reason.partition(",")[0] for result in analysis.results()]


def test_it_opens_on_the_best_model_at_youdens_threshold_on_validation_rows(analysis):
    result = chosen_result(analysis)
    validation = result.scored("validation")
    assert result.name == "crowded"
    assert analysis.state.threshold(result) == choose_threshold(validation.actual, validation.scores, "youden")


def test_test_labels_change_no_rules_threshold():
    rules = ["youden", "corner", "f1", "mcc", "cost", "recall:0.8", "precision:0.5", "fpr:0.05", "alerts:50"]
    rules += ["guaranteed-recall:0.8", "guaranteed-fpr:0.05"]
    outcomes = []
    for is_flipped in (False, True):
        analysis = loaded(scored_table(), scores=SCORE_COLUMNS, reserved_share=0.3)
        analysis.decide(lambda _: Decisions(costs=Costs(amount_column="amount"), base_rate=0.02))
        dataset, y = analysis.dataset, analysis.dataset.y.copy()
        y[dataset.test] = np.abs(is_flipped - y[dataset.test])
        analysis.become(replace(analysis.state, basis=replace(analysis.state.basis, dataset=replace(dataset, y=y))))
        result = chosen_result(analysis)
        outcomes.append([result.name, *(by_rule(analysis, result, rule) for rule in rules)])
    assert outcomes[0] == outcomes[1]


def test_each_model_remembers_its_own_and_the_others_follow_the_last_rule(analysis):
    act(analysis, "crowded", "rule", rule="f1")
    act(analysis, "tied", "rule", rule="recall:0.9")
    assert reasons(analysis) == ["Balance recall and precision", "Recall at least 90%", "Recall at least 90%"]
    act(analysis, "tied", "rule", rule="0.5")
    act(analysis, "crowded", "threshold", threshold=0.01)
    assert reasons(analysis) == ["Set by hand on test rows", "Fixed at 0.5", "Recall at least 90%"]


def test_a_refit_keeps_rules_and_drops_numbers(analysis):
    act(analysis, "tied", "rule", rule="recall:0.9")
    act(analysis, "tied", "threshold", threshold=0.25)
    act(analysis, "tied", "pin")
    stale = {"type": "threshold", "model": "tied", "key": chosen_result(analysis).key, "part": "test", "threshold": 0.4}
    assert [(pin.model.name, pin.threshold.value) for pin in live_pins(analysis.evaluation)] == [("tied", 0.25)]
    analysis.ask(seed=1)
    with pytest.raises(InputError, match="refitted or removed"):
        apply_action(analysis, stale)
    assert (chosen_result(analysis).name, reasons(analysis)[1], live_pins(analysis.evaluation)) == (
        "tied",
        "Recall at least 90%",
        [],
    )


def test_going_back_to_a_pin_restores_its_rule_unless_the_rule_has_moved(analysis):
    act(analysis, "crowded", "rule", rule="cost:1,5")
    act(analysis, "crowded", "pin")
    (pin,) = analysis.state.decisions.pins
    act(analysis, "crowded", "threshold", threshold=0.3)
    act(analysis, "crowded", "threshold", threshold=pin.threshold, rule=pin.rule)
    assert reasons(analysis)[0] == "Least cost"
    apply_action(analysis, {"type": "terms", "changes": {"costs": {"fn": 80}}})
    assert in_force(analysis, chosen_result(analysis)).value < pin.threshold
    act(analysis, "crowded", "threshold", threshold=pin.threshold, rule="cost")
    assert reasons(analysis)[0] == "Set by hand on test rows"


@pytest.mark.parametrize(("volume", "share"), [(None, 60 / 600), (1200, 60 / 1200)])
def test_a_budget_is_for_the_volume_in_use_or_else_for_the_test_rows(analysis, volume, share):
    analysis.decide(lambda _: Decisions(rule="alerts:60", volume=volume))
    result = chosen_result(analysis)
    assert np.mean(result.scored("validation").scores > analysis.state.threshold(result)) == pytest.approx(share, 0.01)


def test_a_guarantee_reserves_rows_refits_without_them_and_uses_them_alone():
    analysis = fitted(claims(2000), "logistic")
    test = analysis.dataset.test
    assert not by_rule(analysis, chosen_result(analysis), "guaranteed-recall:0.8").reached
    act(analysis, "logistic", "rule", rule="guaranteed-recall:0.8")
    result = chosen_result(finish(analysis))
    threshold, reserved = in_force(analysis, result), result.scored("reserved")
    np.testing.assert_array_equal(analysis.dataset.test, test)
    assert not np.isin(result.rows("reserved"), [*result.fitted_rows, *result.rows("validation"), *test]).any()
    assert threshold.reached
    assert threshold.aimed > threshold.value == choose_threshold(reserved.actual, reserved.scores, threshold.rule)
    assert "299 positive rows" in by_rule(analysis, result, "guaranteed-recall:0.99").shortfall


def test_a_hopeless_guarantee_sets_no_rows_aside(analysis):
    act(analysis, "tied", "rule", rule="guaranteed-recall:0.99")
    threshold = in_force(analysis, chosen_result(analysis))
    assert len(analysis.dataset.reserved) == 0
    assert "needs at least 299 positive rows set aside, and there would be" in threshold.shortfall
    assert threshold.reason.endswith("not guaranteed")


def test_a_guarantee_on_a_time_split_says_that_it_assumes_no_drift():
    table = scored_table().assign(day=np.arange(2400) // 10)
    analysis = loaded(table, scores=SCORE_COLUMNS, split="time", split_column="day", reserved_share=0.3)
    assert "no drift" in by_rule(analysis, chosen_result(analysis), "guaranteed-recall:0.8").note


def test_a_cell_gives_the_files_own_rows():
    table = scored_table()
    table.loc[::9, "outcome"] = None  # Unlabelled rows make positions in the file and in the dataset differ.
    analysis = loaded(table, scores=SCORE_COLUMNS)
    tested = table.iloc[analysis.dataset.rows[analysis.dataset.test]]
    missed = tested[(tested["outcome"] == "fraud") & (tested["crowded"] <= 0.02)].sort_values(
        "crowded", ascending=False
    )
    rows, total = rows_in_cell(analysis.evaluation, analysis.evaluation.models[0], "test", 0.02, "fn", most=5)
    assert total == len(missed) > 5
    assert (list(rows["row"]), list(rows["amount"])) == (list(missed.index[:5]), list(missed["amount"][:5]))


@pytest.mark.parametrize("first", ["recall:0.8", "guaranteed-recall:0.8"])
def test_a_rule_and_its_guaranteed_twin_each_keep_to_their_own_rows(first):
    analysis = loaded(scored_table(), scores=SCORE_COLUMNS, reserved_share=0.3)
    result = chosen_result(analysis)
    by_rule(analysis, result, first)
    found = (
        by_rule(analysis, result, "recall:0.8"),
        by_rule(analysis, result, "guaranteed-recall:0.8"),
    )
    expected = [
        choose_threshold(rows.actual, rows.scores, "recall:0.8")
        for rows in map(result.scored, ("validation", "reserved"))
    ]
    assert [found[0].value, found[1].aimed] == expected
    assert expected[0] != expected[1]


def test_a_renamed_model_keeps_its_rule_and_stays_in_use(analysis):
    act(analysis, "crowded", "rule", rule="f1")
    act(analysis, "tied", "rule", rule="0.5")
    seen = chosen_result(analysis).variant
    analysis.edit(seen, replace(seen, name=" Vendor  model "))
    assert (chosen_result(analysis).name, reasons(analysis)[1]) == ("Vendor model", "Fixed at 0.5")
