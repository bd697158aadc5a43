"""Numbers in a sheet's cells."""

import math

from banditorium.engine.core import limits
from banditorium.engine.core.fields import describe
from banditorium.engine.errors import InputError
from banditorium.engine.io.data.numbers import read_number

_LONGEST_TYPED = 10


def read_typed(text: str) -> float:
    """0.25, 0,25, 25% and 1/4 are the same, after "=" too. A point is always a decimal point."""
    with_point, with_comma = (read_number(text.strip().removeprefix("="), mark) for mark in ".,")
    if "." not in text and abs(with_point - with_comma) > 0:
        raise InputError(
            f"{describe(text)} could be {written(with_point)} or {written(with_comma)}"
        )
    value = with_comma if math.isnan(with_point) else with_point
    if not abs(value) <= limits.MAGNITUDE:
        raise InputError(
            f"{describe(text)} is not a number" + " within the limit" * (not math.isnan(value))
        )
    return value


def written(value: float) -> str:
    return f"{value + 0.0:.15g}"


def brief(value: float) -> str:
    """A computed number such as 1/3 is rounded. One that is short enough to be typed is whole."""
    whole, rough = written(value), f"{value:.4f}" if abs(value) >= 1 else f"{value:#.4g}"
    needs_all_digits = abs(value) < 1 == abs(float(rough))
    return whole if needs_all_digits or len(whole) <= max(_LONGEST_TYPED, len(rough)) else rough


def rounded(probability: float) -> str:
    """To four digits, except that a probability below 1 is never shown as 1."""
    brief = f"{probability + 0.0:.4g}"
    return written(probability) if brief == "1" else brief
