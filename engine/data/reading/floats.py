"""Kernels that turn the digits of a plain number into the nearest float, as Python's `float` does."""

from fractions import Fraction

import numpy as np

from ...compiled import kernel
from ...types import Ints

_MINUS, _PLUS, _POINT, _ZERO, _LOWER_E, _UPPER_E, _N, _A = b"-+.0eENA"
# Whole numbers up to this many digits, and powers of ten up to this one, are exact as floats.
_EXACT_DIGITS, _EXACT_POWER = 15, 22
_MOST_DIGITS, _MOST_POWER = 18, 99
# Each power of ten as a float and what that float misses.
_TENS = [Fraction(10) ** power for power in range(-_MOST_POWER, _MOST_POWER + 1)]
_POWERS = np.array([float(ten) for ten in _TENS])
_POWER_RESTS = np.array([float(ten - Fraction(float(ten))) for ten in _TENS])


@kernel(forceinline=True, _nrt=False)
def number_at(text: Ints, start: int) -> tuple[float, int]:
    """The number at a position, and the position after it. NA is NaN.

    Gives NaN and `start` for anything else: no digits, a code such as 007, or a number that is too long.
    """
    negative = text[np.uint64(start)] == _MINUS
    first = start + negative
    whole, at = _digits(text, first, 0)
    digits, power = at - first, 0
    if digits == 0:
        return np.nan, start + 2 * (text[start] == _N and text[start + 1] == _A)
    if text[np.uint64(at)] == _POINT:
        point = at + 1
        whole, at = _digits(text, point, whole)
        digits, power = digits + at - point, point - at
    elif (digits > _EXACT_DIGITS) | ((digits > 1) & (text[np.uint64(first)] == _ZERO)):
        return np.nan, start
    if text[np.uint64(at)] == _LOWER_E or text[np.uint64(at)] == _UPPER_E:
        sign = text[at + 1]
        after = at + 1 + (sign in (_MINUS, _PLUS))
        exponent, at = _digits(text, after, 0)
        if not 0 < at - after < 4:
            return np.nan, start
        power += -exponent if sign == _MINUS else exponent
    if digits <= _EXACT_DIGITS and -_EXACT_POWER <= power <= 0:
        return whole / _POWERS[np.uint64(_MOST_POWER - power)] * (1 - 2 * negative), at
    while digits > _MOST_DIGITS and (text[first] == _ZERO or text[first] == _POINT):
        digits -= text[first] == _ZERO
        first += 1
    value = _scaled(whole, power) if digits <= _MOST_DIGITS and abs(power) <= _MOST_POWER else np.nan
    return (np.nan, start) if np.isnan(value) else (value * (1 - 2 * negative), at)


@kernel(forceinline=True, _nrt=False)
def _digits(text: Ints, at: int, value: int) -> tuple[int, int]:
    """Append the digits at a position to a value; also gives the position after them."""
    while _ZERO <= text[np.uint64(at)] <= _ZERO + 9:
        value = 10 * value + (text[np.uint64(at)] & 15)
        at += 1
    return value, at


@kernel()
def _scaled(whole: int, power: int) -> float:
    """whole * 10^power, worked out to about 100 bits (Dekker's product); NaN if that cannot decide the rounding."""
    digits, scale = float(whole), _POWERS[_MOST_POWER + power]
    (digits_high, digits_low), (scale_high, scale_low) = _halves(digits), _halves(scale)
    product = digits * scale
    rest = digits_high * scale_high - product + digits_high * scale_low + digits_low * scale_high
    rest += digits_low * scale_low
    rest += digits * _POWER_RESTS[_MOST_POWER + power] + (whole - int(digits)) * scale
    doubt = product * 2.0**-95
    return product + rest if product + (rest - doubt) == product + (rest + doubt) else np.nan


@kernel()
def _halves(value: float) -> tuple[float, float]:
    """Two floats of 26 bits that add up to the value, so that their products are exact."""
    spread = value * (2.0**27 + 1)
    high = spread - (spread - value)
    return high, value - high
