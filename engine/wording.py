"""Numbers and lists as people read them."""

import math
import os
from collections.abc import Container, Sequence

import numpy as np


def number(value: float, digits: int = 4) -> str:
    """About `digits` significant digits with thousands marks; the whole part is never rounded away."""
    if not math.isfinite(value):
        return "undefined"
    if value == 0:
        return "0"
    magnitude = math.floor(math.log10(abs(value)))
    if not -13 < magnitude < 15:
        return f"{value:.{digits}g}"
    text = f"{value:,.{max(digits - 1 - magnitude, 0)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def exact(value: float) -> str:
    """The shortest plain decimal that reads back as this very number."""
    return np.format_float_positional(value + 0.0, trim="-")


def percent(share: float) -> str:
    """One decimal, and more where a small share would otherwise read as 0% or a large one as 100%."""
    if not math.isfinite(share):
        return "undefined"
    gap = min(abs(share), abs(1 - share)) * 100
    decimals = -math.floor(math.log10(gap)) if 1e-6 <= gap < 0.1 else 1
    return f"{share * 100:.{decimals}f}".removesuffix(".0") + "%"


def whole(amount: float) -> str:
    """A number of rows. A sum of weights keeps decimals only where it is small."""
    return number(float(amount), 3) if abs(amount) < 100 else f"{amount:,.0f}"


def count(amount: float, noun: str, plural: str | None = None) -> str:
    """'1 row', '1,200 rows'."""
    return f"{whole(amount)} {noun if amount == 1 else plural or noun + 's'}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def listing(items: Sequence[str], joiner: str = "and", most: int = 6) -> str:
    """'a, b and c', ending in 'and 4 more' past `most` items."""
    shown = [*items[: most - 1], f"{len(items) - most + 1:,} more"] if len(items) > most else list(items)
    return f"{', '.join(shown[:-1])} {joiner} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def shorten(text: str, most: int = 32) -> str:
    """Cut a long name in the middle, since names in one table often share their start or their end.

    Of 'column = value' both starts are kept, and the value has first call on the room.
    """
    if len(text) <= most:
        return text
    name, sign, value = text.partition(" = ")
    if not sign or most < 20:
        return f"{text[: most // 2]}…{text[-((most - 1) // 2) :]}"
    name = _start(name, max(most - len(sign + value), most * 2 // 5)) + sign
    return name + _start(value, most - len(name))


def shorten_apart(texts: Sequence[str], most: int = 32) -> list[str]:
    """Shorten several names so that none read alike: those that would keep the stretch in which they first differ."""
    short = [shorten(text, most) for text in texts]
    for alike in {each for each in short if short.count(each) > 1}:
        places = [place for place, each in enumerate(short) if each == alike]
        common = os.path.commonprefix([texts[place] for place in places])  # noqa: RUF071 (these are no paths)
        head = most // 3
        if len({texts[place] for place in places}) > 1 and len(common) > head + 1:
            start = min(max(common.rfind(" "), common.rfind("_"), len(common) - 5, head) + 1, len(common))
            rests = shorten_apart([texts[place][start:] for place in places], most - head - 1)
            for place, rest in zip(places, rests, strict=True):
                short[place] = f"{common[:head]}…{rest}"
    return short


def _start(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def free_name(name: str, taken: Container[str]) -> str:
    """A column name that overwrites none of those already there."""
    return free_name(f"{name}_new", taken) if name in taken else name


def short_decimal_between(low: float, high: float) -> float:
    """The number with the fewest digits strictly between two others, or `low` where no float lies between."""
    middle = low / 2 + high / 2
    if low < middle < high:
        first = -math.floor(math.log10(max(abs(low), abs(high)))) - 1
        for decimals in range(first, first + 19):
            rounded = round(float(middle), decimals) + 0.0
            if low < rounded < high:
                return rounded
    return float(low)
