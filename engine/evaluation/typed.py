"""Numbers as people type them. `static/typed.js` reads the explorer's fields alike, and a test holds the two equal."""

import math
import re

# The thousands marks and the decimal mark: first as Skewlens itself writes numbers, and then the other way round.
_STYLES = ((",", "."), (".", ","))
_NUMBER = r"[+-]?(?=[.,]?[0-9])([1-9][0-9]{0,2}(G[0-9]{2,3})*G[0-9]{3}|[0-9]*)(P[0-9]*)?(e[+-]?[0-9]+)?"


def readings(text: str) -> list[float]:
    """All that the text can mean: none for 'abc', one for '0,5' or '5%', and two for '1,500', the likelier first."""
    text = text.strip().lower().replace("\N{MINUS SIGN}", "-")
    digits, found = text.removesuffix("%").rstrip(), []
    for thousands, point in _STYLES:
        marks = rf"[{thousands}'\s]"
        if re.fullmatch(_NUMBER.replace("G", marks).replace("P", f"[{point}]"), digits):
            value = float(re.sub(marks, "", digits).replace(point, "."))
            found.append(float(f"{value / 100:.15g}") if text.endswith("%") else value)
    return [value for value in dict.fromkeys(found) if math.isfinite(value)]


def read_number(text: str, limits: tuple[float, float] = (-math.inf, math.inf)) -> float:
    """The likeliest reading, unless only the other lies within the `limits`. NaN if there is none."""
    found = readings(text)
    return [*(value for value in found if limits[0] <= value <= limits[1]), *found, math.nan][0]
