"""No second server, stale tab, cancellation or change of mind loses work."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.analysis.actions import apply_action
from engine.analysis.library import Library, Visit, autosave_of
from engine.analysis.opening import open_sample
from engine.errors import InputError
from engine.evaluation.decisions import Pin
from engine.evaluation.thresholds import live_pins
from engine.training.variant import Search, Variant
from tests.scores import SCORE_COLUMNS, scored_table
from tests.tables import claims, finish, fitted, loaded


def linear(alpha, **fields):
    return Variant(f"alpha {alpha}", "logistic", {"alpha": alpha}, **fields)


def names(analysis):
    return [result.name for result in analysis.results()]


def pin(analysis, threshold, place=0):
    analysis.decide(lambda decisions: decisions.with_pin(Pin(analysis.results()[place].key, threshold)))


def pinned(analysis):
    return [pin.threshold.value for pin in live_pins(analysis.evaluation)]


def served(home, analysis):
    """As a server holds it. Each Library stands for another server on the same data folder."""
    (kept := Library(home).add(analysis.state, Visit())).flush()
    return kept


def reopened(home, analysis):
    analysis.flush()
    return Library(home).open(analysis.id, Visit())


def files(home):
    return {path: path.stat().st_mtime_ns for path in home.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def two_models():
    return fitted(claims(300), linear(1), linear(2))


def test_looking_from_a_second_server_writes_nothing_and_shows_the_firsts_work(tmp_path, two_models):
    second = reopened(tmp_path, first := served(tmp_path, two_models))
    first.add(linear(3))
    pin(finish(first), 0.2, place=2)
    first.flush()
    saved = files(tmp_path)
    second.refresh()
    second.fit(retry=False)
    second.flush()
    assert (files(tmp_path), names(second), pinned(second)) == (saved, names(first), [0.2])


@settings(max_examples=8)
@given(st.lists(st.tuples(st.integers(0, 2), st.booleans()), min_size=2, max_size=8))
def test_whatever_the_order_of_saves_every_servers_work_is_kept(tmp_path_factory, two_models, steps):
    home = tmp_path_factory.mktemp("home")
    servers = [first := served(home, two_models), reopened(home, first), reopened(home, first)]
    for number, (which, waits) in enumerate(steps):
        with autosave_of(servers[which])._at_folder:  # So the change is made without a look at the folder.
            pin(servers[which], number / 100)
            servers[which].add(linear(10 + number))
        if waits:
            servers[which].flush()
    for server in servers:
        server.flush()
    merged = reopened(home, first)
    assert sorted(pinned(merged)) == [number / 100 for number in range(len(steps))]
    assert len(merged.variants) == 2 + len(steps)


def test_actions_from_a_stale_tab_touch_only_what_it_saw():
    analysis = loaded(scored_table(), scores=SCORE_COLUMNS)
    model = analysis.evaluation.models[0]
    seen = {"model": model.name, "key": model.key, "part": "test"}
    apply_action(analysis, {"type": "threshold", **seen, "threshold": 0.15})
    apply_action(analysis, {"type": "terms", "changes": {"costs": {"fn": 9}, "volume": 500}})
    shared = analysis.state
    apply_action(analysis, {"type": "pin", **seen, "threshold": 0.4})
    apply_action(analysis, {"type": "terms", "changes": {"costs": {"fp": 2}}})
    apply_action(analysis, {"type": "threshold", **seen, "threshold": 0.3})
    decisions = analysis.state.decisions
    assert (pinned(analysis), decisions.costs.fn, decisions.costs.fp, decisions.volume) == ([0.4], 9, 2, 500)
    assert shared.threshold(shared.result()) == 0.15


def test_a_pin_says_what_is_true_of_it_now():
    analysis = loaded(scored_table(), scores=SCORE_COLUMNS)
    model = analysis.evaluation.models[0]
    seen = {"model": model.name, "key": model.key, "part": "validation"}
    apply_action(analysis, {"type": "rule", **seen, "rule": "cost:1,5"})
    apply_action(
        analysis, {"type": "pin", **seen, "threshold": analysis.state.threshold(analysis.results()[0]), "rule": "cost"}
    )
    apply_action(analysis, {"type": "terms", "changes": {"costs": {"fn": 5}}})
    assert live_pins(analysis.evaluation)[0].threshold.reason.startswith("Least cost")
    apply_action(analysis, {"type": "terms", "changes": {"costs": {"fn": 80}}})
    assert live_pins(analysis.evaluation)[0].threshold.reason.startswith("Kept from earlier")


def test_removing_twice_removes_once_and_can_be_undone(monkeypatch):
    monkeypatch.setattr("engine.analysis.lineup.SPARE_FITS", 0)
    analysis = fitted(claims(300), linear(1), linear(2))
    pin(analysis, 0.2)
    undo, again = analysis.remove(seen := analysis.variants[0]), analysis.remove(seen)
    assert (names(analysis), again, undo.text) == (["alpha 2"], None, "Removed alpha 1, with 1 pin.")
    with pytest.raises(InputError, match="changed or removed"):
        analysis.edit(seen, linear(5))
    analysis.undo(undo)
    assert (names(analysis), analysis.variants[0], pinned(analysis)) == (["alpha 1", "alpha 2"], seen, [0.2])


@pytest.mark.usefixtures("held_fits")
@pytest.mark.parametrize("way_back", ["cancel", "undo"])
def test_a_refit_says_what_it_sets_aside_and_gives_it_back(monkeypatch, way_back):
    monkeypatch.setattr("engine.analysis.lineup.SPARE_FITS", 0)
    analysis = fitted(claims(300), linear(1, search=Search(2)))
    (result,) = analysis.results()
    analysis.decide(lambda decisions: decisions.with_threshold(result.key, 0.123, "test"))
    analysis.adopt(result, alpha=7)
    assert analysis.last_undo.text.endswith("with 1 hand-set threshold and 2 tuning trials.")
    analysis.cancel() if way_back == "cancel" else analysis.undo(analysis.last_undo)
    (again,) = analysis.results()
    assert (again.run, analysis.state.threshold(again), analysis.running()) == (result.run, 0.123, [])


def test_cancelling_the_refit_for_a_guarantee_gives_the_results_and_the_rule_back(held_fits):
    held_fits.set()
    analysis = fitted(claims(2000), linear(7))
    held_fits.clear()
    model = analysis.evaluation.models[0]
    apply_action(analysis, {"type": "rule", "model": model.name, "key": model.key, "rule": "guaranteed-recall:0.8"})
    assert analysis.results() == []
    analysis.cancel()
    assert (analysis.evaluation.models[0].key, analysis.state.decisions.rule_for(model.name)) == (model.key, "youden")


def test_going_back_to_a_reading_restores_the_question_the_models_and_the_pins(monkeypatch):
    monkeypatch.setattr("engine.analysis.lineup.SPARE_FITS", 0)
    table = claims(300).rename(columns={"age": "Größe", "outcome": "Prüfung"})
    analysis = fitted(table, linear(1), target="Prüfung", exclude=("Größe",))
    pin(analysis, 0.2)
    analysis.reread(encoding="cp1252")
    assert analysis.last_undo.text == "That change set aside 1 fitted model, with 1 pin."
    analysis.reread(encoding="utf-8")
    assert (analysis.question.exclude, pinned(analysis), analysis.last_undo) == (("Größe",), [0.2], None)


@pytest.mark.usefixtures("held_fits")
@pytest.mark.parametrize(("end", "resumes"), [("cancel", False), ("crash", False), ("orderly stop", True)])
def test_only_a_fit_that_an_orderly_stop_cut_off_starts_again(tmp_path, end, resumes):
    library = Library(tmp_path)
    analysis = library.add(loaded(claims(300), linear(7)).state, Visit())
    analysis.fit()
    {"cancel": analysis.cancel, "crash": analysis.flush, "orderly stop": library.close}[end]()
    restarted = reopened(tmp_path, analysis)
    restarted.fit(retry=False)
    assert (bool(restarted.running()), bool(restarted.state.failures)) == (resumes, True)
    restarted.pause()


@pytest.mark.usefixtures("held_fits")
def test_a_fit_stops_only_when_the_last_tab_turns_to_another_table(tmp_path, two_models):
    library, first, second = Library(tmp_path), Visit(), Visit()
    analysis = library.add(loaded(claims(300), linear(7)).state, first)
    library.open(analysis.id, second).fit()
    ((_, activity),) = analysis.running()
    library.add(two_models.state, first)
    assert activity.is_running
    library.add(two_models.state, second)
    assert not activity.is_running
    assert not hasattr(analysis, "state"), "its table has left memory, although this test still holds it"
    assert library.open(analysis.id, first).state.failures == {}


def test_a_sample_is_saved_by_name_until_it_is_changed(tmp_path):
    analysis = finish(Library(tmp_path).add(open_sample("telecom_churn", ["logistic"]), Visit()))
    analysis.flush()
    saved = files(tmp_path)
    (untouched := finish(reopened(tmp_path, analysis))).flush()
    assert files(tmp_path) == saved
    assert sum(path.stat().st_size for path in files(tmp_path)) < 2000
    assert untouched.evaluation.models == tuple(
        replace(model, seconds=untouched.results()[0].seconds) for model in analysis.evaluation.models
    )
    pin(analysis, 0.2)
    assert pinned(reopened(tmp_path, analysis)) == [0.2]


def test_marking_a_column_of_scores_fits_nothing_unless_asked():
    analysis = loaded(scored_table(), "tree", evaluate="auto")
    analysis.ask(scores=("crowded",))
    assert ([variant.name for variant in analysis.variants], len(analysis.evaluation.judged.actual)) == (
        ["crowded"],
        2400,
    )
    analysis.ask(scores=())
    assert [variant.model for variant in analysis.variants] == ["tree", "forest", "logistic"]
