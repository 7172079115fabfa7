"""Row weights: the column that the user names, and the columns that look like one. Labels play no part."""

import re

import numpy as np

from ..errors import InputError
from ..notes import Note, Remedy
from ..types import Floats
from ..wording import count
from .dataset import Question
from .spelling import words
from .table import Table

_WEIGHT = r"(weights?|wts?|wgts?|wght|gewicht(ung)?|poids|peso)"
_OF_A_ROW = (
    r"(sampl(e|ing)|samp|survey|svy|design|final|fnl|fin|case|row|obs|observation|instance|record|person|per|hh"
    r"|household|pop|population|post|strat|strata|raked|raking|expansion|freq|frequency|prob|probability|inverse"
    r"|analysis|respondent|ip|[apfis]|llcp)"
)
# The last of these are the names that the large public surveys use.
_SAYS_SO = re.compile(
    rf"{_OF_A_ROW}+{_WEIGHT}\d*|{_WEIGHT}({_OF_A_ROW}+|factor)|ipt?w|pond(eration|erador)?"
    r"|wt(mec|int|saf|dr)\w*|wtss\w*|wtfa\w*|wtfinl|asecwt|pw?gtp|wgtp|marsupwt|(ds|an|psp)we?i?ght"
)
_BARE = re.compile(_WEIGHT)
_SIZES = frozenset({"height", "ht", "length", "width", "bmi", "diameter", "volume", "waist", "größe", "taille"})
_SAMPLE_ROWS = 5000
_FEW_STRATA = 12


def read_weights(table: Table, question: Question) -> Floats | None:
    """Each row's weight, with NaN where it is blank or zero: such a row stands for nothing."""
    if (name := question.weight) is None:
        return None
    if name == question.target or name in question.scores:
        other = "what is predicted" if name == question.target else "a model's scores"
        raise InputError(f"Column {name!r} cannot be both the rows' weights and {other}.")
    if table.column(name).kind != "number":
        raise InputError(f"Column {name!r} does not hold numbers, so it cannot be the rows' weights.")
    weights = table.frame[name].to_numpy()
    if negative := int(np.count_nonzero(weights < 0)):
        raise InputError(f"Column {name!r} is below zero in {count(negative, 'row')}, which no weight can be.")
    return np.where(weights > 0, weights, np.nan)


def set_weights_aside(table: Table, question: Question, names: list[str]) -> tuple[dict[str, str], list[Note]]:
    """The reasons to leave weights out of the predictors, and a doubt for each column that the user has not settled."""
    settled = {question.weight, question.split_column, *question.include, *question.exclude}
    likely = [name for name in names if name not in settled and looks_like_weights(table, name)]
    reasons = dict.fromkeys(likely, "It looks like sampling weights, which tell how a row was drawn.")
    if question.weight:
        return reasons | {question.weight: "It gives each row's weight."}, []
    return reasons, [
        Note(
            "possible-weights",
            f"{name!r} looks like sampling weights. Until you say, it is left out and every row counts the same.",
            (
                Remedy("Weight the rows by it", {"weight": name}),
                Remedy("It is a predictor", {"include": (name,)}),
                Remedy("Leave it out", {"exclude": (name,)}),
            ),
            is_doubt=True,
        )
        for name in likely[:1]
    ]


def looks_like_weights(table: Table, name: str) -> bool:
    """Its name says that it weights rows, or says just 'weight' over values that no scales would give."""
    joined = "".join(words(name))
    if table.column(name).kind != "number" or not (_SAYS_SO.fullmatch(joined) or _BARE.fullmatch(joined)):
        return False
    values = table.frame[name].dropna().to_numpy()
    if not (values > 0).any() or values.min() < 0 or table.column(name).unit:
        return False
    return not _BARE.fullmatch(joined) or not _was_weighed(table, name, values[values > 0])


def _was_weighed(table: Table, name: str, values: Floats) -> bool:
    """Sampling weights take one value a stratum, are scaled to average 1, or span more than things of one kind do.

    Things that do differ that much in weight, such as children or parcels, have another measure of size beside it.
    """
    if len(np.unique(values)) <= min(_FEW_STRATA, len(values) / 10) or abs(values.mean() - 1) < 0.02:
        return False
    low, high = np.quantile(values, (0.02, 0.98))
    if high < 4 * low:
        return not low <= 1 <= high or _has_a_size_beside(table, name)
    return _has_a_size_beside(table, name)


def _has_a_size_beside(table: Table, name: str) -> bool:
    drawn = table.frame.iloc[:: max(len(table.frame) // _SAMPLE_ROWS, 1)]
    numbers = [column.name for column in table.columns if column.kind == "number" and column.name != name]
    own, others = drawn[name].rank(), drawn[numbers[:100]].rank()
    others = others.loc[:, others.nunique() > 5]
    with np.errstate(all="ignore"):
        links = others.corrwith(own)
    return any(link > (0.2 if _SIZES.intersection(words(str(other))) else 0.7) for other, link in links.items())
