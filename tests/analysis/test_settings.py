import json

import pytest

from engine.analysis.settings import Settings
from engine.data.dataset import Question
from engine.data.source import ReadOptions
from engine.errors import InputError
from engine.evaluation.decisions import Decisions, Pin
from engine.training.sampling import Sampling
from engine.training.variant import Search, Variant

SETTINGS = Settings(
    Question("outcome", positive=("fraud",), split="time", split_column="day"),
    (Variant("Net", "mlp", {"hidden_layer_sizes": (8, 4)}, Sampling("smote", 0.5), search=Search(5)),),
    ReadOptions(kinds=(("zip", "category"),)),
    Decisions(model="Tree", rule="cost:1,9")
    .with_rule("Forest", "k1", "recall:0.9")
    .with_threshold("k2", 0.25, "validation")
    .with_pin(Pin("k1", 0.1, "recall:0.9"))
    .with_terms({"tp": -2, "amount_column": "amount"}, base_rate=0.01, volume=5000),
)


def test_settings_read_back_equal():
    assert Settings.loads(SETTINGS.dumps().encode(), "kept.json") == SETTINGS


@pytest.mark.parametrize(
    ("section", "change", "cause"),
    [
        ("question", {"split": "random"}, "question.split"),
        ("question", {"positive": "fraud"}, "question.positive"),
        ("question", {"test_share": "a third"}, "question.test_share"),
        ("question", {"sead": 1}, "question.sead"),
        ("decisions", {"rule": "best"}, "'best' is not a threshold rule"),
        ("decisions", {"pins": [{}]}, "decisions.pins"),
        ("decisions", {"costs": {"fn": "x"}}, "decisions.costs.fn"),
        ("decisions", {"base_rate": 5}, "base rate"),
        ("decisions", {"by_hand": 3}, "decisions.by_hand"),
        ("reading", {"decimal": ";"}, "decimal mark"),
    ],
)
def test_a_slip_in_an_edited_file_is_named(section, change, cause):
    fields = json.loads(SETTINGS.dumps())
    fields[section] |= change
    with pytest.raises(InputError, match=cause):
        Settings.loads(json.dumps(fields).encode(), "kept.json")


@pytest.mark.parametrize("data", [b"[]", b"3", b"{}", b"\xff", b'{"format": "skewlens-settings", "version": 3}'])
def test_another_file_is_refused(data):
    with pytest.raises(InputError, match="not a settings file"):
        Settings.loads(data, "kept.json")
