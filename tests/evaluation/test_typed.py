import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.evaluation.business import Costs
from engine.evaluation.decisions import Decisions
from engine.evaluation.spelling import parse_rule
from engine.evaluation.typed import readings


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        ("1,500", [1500, 1.5]),
        ("1.500", [1.5, 1500]),
        ("0,500", [0.5]),
        ("0,5", [0.5]),
        (" 5 %", [0.05]),
        ("1 500,25", [1500.25]),
        ("1,50,000", [150000]),
        ("\N{MINUS SIGN}2e-3", [-0.002]),
        *((text, []) for text in ("", "%", ".", "1,5,0", "1 5", "5 days", "nan", "1e999")),
    ],
)
def test_a_text_has_these_meanings(text, meanings):
    assert readings(text) == meanings


@settings(max_examples=60, derandomize=True)
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_number_as_python_writes_it_reads_back(value):
    assert readings(repr(value))[0] == readings(f"{value:,}")[0] == value


def test_rules_read_numbers_the_same_way_and_keep_their_spellings():
    spellings = ("alerts:1,500", "recall:0,8", "recall:1,500%", "cost:1,500", "0,5", "5%")
    assert [parse_rule(text).numbers for text in spellings] == [(1500,), (0.8,), (0.015,), (1, 500), (0.5,), (0.05,)]
    with pytest.raises(InputError, match="written like"):
        parse_rule("cost:1,500,3")


def test_costs_that_are_switched_off_leave_no_rule_behind_and_can_come_back():
    off = Decisions(rule="cost:1,10", own_rules={"tree": "cost", "mars": "f1"}).without_costs()
    assert (off.costs_in_force, off.rule_for("tree"), off.rule_for("mars")) == (None, "youden", "f1")
    assert off.with_terms(volume=5).with_rule("tree", "key", "f1").costs_in_force is None
    assert off.with_terms({}).costs == off.with_rule("tree", "key", "cost").costs == Costs(fp=1, fn=10)
