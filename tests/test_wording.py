import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.wording import percent, shorten, shorten_apart


@pytest.mark.parametrize(
    ("share", "text"),
    [(0.1234, "12.3%"), (0.00004, "0.004%"), (0.99996, "99.996%"), (1 - 1e-15, "100%"), (1 + 1e-15, "100%")],
)
def test_a_share_keeps_the_digits_that_matter_and_no_rounding_noise(share, text):
    assert percent(share) == text


def test_the_two_classes_of_a_long_column_stay_apart():
    column = "Outcome of the special investigation unit's review"
    assert shorten(f"{column} = Confirmed after investigation", 30) == "Outcome of… = Confirmed after…"
    assert shorten(f"{column} = Cleared after investigation", 30) == "Outcome of… = Cleared after i…"
    assert shorten(f"{column} = yes", 30) == "Outcome of the special… = yes"


@given(st.lists(st.text(max_size=60), max_size=3).map(" = ".join), st.integers(5, 70))
def test_a_shortened_name_fits_and_one_that_fits_is_left_alone(text, most):
    assert len(shorten(text, most)) <= most
    assert (shorten(text, most) == text) == (len(text) <= most)


@given(st.lists(st.sampled_from(["3", "6", "12", "twelve"]), min_size=2, unique=True), st.integers(20, 60))
def test_long_names_that_differ_only_in_the_middle_stay_apart(months, most):
    names = [
        f"number of payments that were late in the last {each} months of the account, all cards" for each in months
    ]
    short = shorten_apart(names, most)
    assert len(set(short)) == len(names)
    assert max(map(len, short)) <= most
