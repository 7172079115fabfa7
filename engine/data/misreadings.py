"""Tells a column of new rows that is written in other terms from one that has merely drifted.

Drift moves some rows somewhat. A changed unit, scale or spelling moves nearly all of them, and all in the same way.
"""

import math

import numpy as np
import pandas as pd

from ..notes import Note, Remedy
from ..wording import count, number, percent
from .comparing import HANDFUL, Comparison, shift
from .reading.numbers import is_currency
from .source import ReadOptions
from .spelling import quoted

_SAME_UNITS = {"us$": "$", "usd": "$", "eur": "€", "euro": "€", "gbp": "£", "jpy": "¥", "inr": "₹", "percent": "%"}
# A change by this factor is more than drift. Tenfold must be caught, though medians vary.
_LARGE_FACTOR = 6.5


def misreading(pair: Comparison, options: ReadOptions) -> Note | None:
    """The first sign that the column does not mean what it did in training."""
    stop = _other_kind(pair) or _emptied(pair)
    if stop or not pair.filled or not pair.share_filled_before:
        return stop
    if pair.before.kind == "number":
        return _other_unit(pair, options) or _other_codes(pair) or _other_scale(pair, options)
    if pair.before.kind == "date":
        return _coarser_dates(pair) or _other_zone(pair)
    return _other_labels(pair) if pair.before.kind == "category" else None


def _other_kind(pair: Comparison) -> Note | None:
    """Clearly more cells cannot be read than were missing in training."""
    strays = pair.new.stray_count
    if strays <= 3 or strays / pair.rows <= min(1.1 - pair.share_filled_before, 0.9):
        return None
    return Note(
        "changed-kind",
        f"Column {pair.name!r} held {pair.before.kind}s in training, but in {pair.file} it holds "
        f"{quoted(pair.new.strays, most=3)} ({count(strays, 'row')}).",
    )


def _emptied(pair: Comparison) -> Note | None:
    """Under a tenth of the cells that training would suggest are filled."""
    expected = pair.rows * pair.share_filled_before
    if not pair.is_needed or expected <= HANDFUL or pair.filled > expected / 10:
        return None
    now = f"empty in {percent(1 - pair.filled / pair.rows)} of rows" if pair.filled else "empty"
    before = f"was so in only {percent(1 - pair.share_filled_before)}" if pair.before.missing else "never was"
    return Note("empty-column", f"Column {pair.name!r} of {pair.file} is {now}, and {before} in training.")


def _other_unit(pair: Comparison, options: ReadOptions) -> Note | None:
    """A unit may be left off, and plain numbers may gain a sign for money or percent; their scale then decides."""
    old, new = ("hours and minutes" if each.is_clock else each.unit for each in (pair.before, pair.new.column))
    if pair.before.is_clock == pair.new.column.is_clock:
        is_sign = new is not None and (new == "%" or is_currency(new))
        if new is None or _plain_unit(new) == _plain_unit(old or "") or (old is None and is_sign):
            return None
    if pair.name in options.factors:
        return None
    was, now = (f"in {unit}" if unit else "a plain number" for unit in (old, new))
    text = f"Column {pair.name!r} was {was} in training, but is {now} in {pair.file}."
    return Note("changed-unit", text, (Remedy("Convert it", {"multiply": None}),))


def _plain_unit(unit: str) -> str:
    # mg is not Mg, nor m M, but KG is kg.
    plain = unit if len(unit) == 1 else unit.casefold().rstrip(".")
    return _SAME_UNITS.get(plain := plain.removesuffix("s") if len(plain) > 2 else plain, plain)


def _other_codes(pair: Comparison) -> Note | None:
    """Training had two numbers only, and one has given way to another."""
    old, new = map(np.unique, pair.numbers)
    if not len(old) == len(new) == 2 or pair.filled <= HANDFUL or np.isin(new, old).all():
        return None
    was, now = (" and ".join(map(number, pair_of_codes)) for pair_of_codes in (old, new))
    return Note("changed-codes", f"Column {pair.name!r} held {was} in training, but holds {now} in {pair.file}.")


def _other_scale(pair: Comparison, options: ReadOptions) -> Note | None:
    if (factor := _factor(pair)) is None:
        return None
    (low, high), new = pair.span, pair.numbers[1]
    unit = f"had {pair.before.unit} and " if pair.before.unit and not pair.new.column.unit else ""
    text = (
        f"Column {pair.name!r} {unit}ran from {number(low)} to {number(high)} in training, but runs from "
        f"{number(new[0])} to {number(new[-1])} in {pair.file}, as if in another unit."
    )
    power = math.copysign(10.0 ** round(-math.log10(abs(factor))), factor)
    if pair.name in options.factors or not 0.7 < power * factor < 1.4:
        return Note("changed-scale", text, (Remedy("Convert it", {"multiply": None}),))
    label = f"Multiply it by {power:g}" if abs(power) >= 1 else f"Divide it by {1 / power:g}"
    return Note("changed-scale", text, (Remedy(label, {"multiply": (*options.multiply, f"{pair.name}={power:g}")}),))


def _factor(pair: Comparison) -> float | None:
    """What the numbers seem to have been multiplied by. Zeros say nothing about that."""
    old, new = (values[values != 0] for values in pair.numbers)
    if not len(old) or not len(new):
        return None
    old_sizes, new_sizes = np.sort(np.abs(old)), np.abs(new)
    factor = float(np.median(new_sizes)) / float(np.median(old_sizes))
    if not 0 < factor < math.inf:
        return None
    outside = np.mean((new_sizes < old_sizes[0]) | (new_sizes > old_sizes[-1]))
    # Even one row is evidence, if its percent sign has gone too.
    is_enough = len(new) > HANDFUL or (pair.before.unit == "%" and pair.new.column.unit is None and factor < 1)
    signs = float(np.sign(old).mean() * np.sign(new).mean())
    if signs < -0.8 and len(np.unique(new)) > HANDFUL:
        return -factor
    if max(factor, 1 / factor) >= _LARGE_FACTOR:
        return factor if shift(old_sizes, new_sizes)[1] or (is_enough and outside >= 0.9) else None
    # Pounds for kilograms: most are out of range, and unlike a counter's, their spread has grown with their size.
    old_spread, new_spread = (np.subtract(*np.quantile(sizes, (0.9, 0.1))) for sizes in (old_sizes, new_sizes))
    is_stretched = 0.6 * factor * old_spread < new_spread < factor * old_spread / 0.6
    is_enough = is_enough and len(np.unique(old_sizes)) > HANDFUL
    return factor if max(factor, 1 / factor) >= 2 and is_enough and outside >= 0.8 and is_stretched else None


def _coarser_dates(pair: Comparison) -> Note | None:
    """A part of the date that the model uses is no longer written."""
    old, new = pair.trained_on.dropna(), pd.Series(pair.new.values).dropna()
    parts = pair.before.calendar if pair.is_needed else ()
    # A few rows may fall at midnight, or lack a time as some did in training.
    is_unlike = "no clock" in set(pair.new.column.date_style) - set(pair.before.date_style or ["no clock"])
    if (
        "hour" in parts
        and (is_unlike or len(new) > HANDFUL)
        and not new.dt.hour.any()
        and (old.dt.hour > 0).mean() > 0.5
    ):
        lost = "hour"
    elif "day" in parts and new.nunique() > 1 and len(new) > HANDFUL and (new.dt.day == 1).all():
        lost = "day"
    else:
        return None
    return Note("coarser-dates", f"The model uses the {lost} of {pair.name!r}, but the dates in {pair.file} have none.")


def _other_zone(pair: Comparison) -> Note | None:
    """Times with an offset become UTC and others stay as they are, so their hours do not compare."""
    old, new = ("offset" in column.date_style for column in (pair.before, pair.new.column))
    is_utc = "utc" in (pair.new.column.date_style if old else pair.before.date_style)
    if old == new or is_utc or not pair.before.date_style or "hour" not in pair.before.calendar:
        return None
    has, lacks = ("training", pair.file) if old else (pair.file, "training")
    text = f"The model uses the hour of {pair.name!r}, whose times have a zone in {has} but none in {lacks}."
    return Note("changed-zone", text)


def _other_labels(pair: Comparison) -> Note | None:
    """A new label joins the old ones, where a new spelling takes an old one's place."""
    unseen, counts = int(pair.unseen.sum()), pair.trained_on.value_counts()
    shares, share = counts / counts.sum(), unseen / pair.filled
    # Good and Turing: new labels turn up about as often as training had labels that it saw only once.
    if unseen <= HANDFUL or share <= 2 * shares[counts == 1].sum():
        return None
    absent = shares[~shares.index.isin(pair.new.values.categories)]
    gone = absent[absent * pair.filled > HANDFUL]
    is_one_for_one = len(pair.unseen) <= len(gone) and gone.sum() / 2 <= share <= 2 * gone.sum()
    # One label in every row is rather next month's name, or a new branch's.
    is_one_batch = unseen == pair.filled and len(pair.unseen) == 1 and len(counts) > 2
    if is_one_batch or not (share >= 0.9 or is_one_for_one):
        return None
    replaced = gone if len(gone) else absent if len(absent) else shares
    return Note(
        "changed-labels",
        f"Column {pair.name!r} of {pair.file} has {quoted(pair.unseen.index[:1000], most=3)} in place of "
        f"training's {quoted(replaced.index[:1000], most=3)}.",
    )
