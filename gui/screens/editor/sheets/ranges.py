"""Ranges in a sheet's cells."""

import re

from banditorium.engine.errors import InputError

from .numbers import read_typed

_WORD = r"to|\.\.+|…"
_DASH = r"(?<=[\d%])\s*[-–—−~:]\s*(?=[-−+]?[$€£¥₹]?[.,]?\d)"
_BETWEEN_ENDS = re.compile(f"(?i){_WORD}|{_DASH}")
_INTERVAL = re.compile(r"[\[(](.+?)(?:;|, )(.+)[\])]|[\[(]([^,]+),([^,]+)[\])]")


def read_range(text: str) -> tuple[float, float]:
    """2 to 4, 2..4, 2…4, 2-4 and [2, 4] are the same. One number is both ends."""
    if interval := _INTERVAL.fullmatch(text.strip()):
        ends = [*filter(None, interval.groups())]
    else:
        ends = _BETWEEN_ENDS.split(text, maxsplit=1)
    return read_typed(ends[0]), read_typed(ends[-1])


def is_range(text: str, dashed: bool) -> bool:
    """With `dashed`, 2-4 is one too. 2024-01 never is, as its ends are out of order."""
    try:
        low, high = read_range(text)
    except InputError:
        return False
    if _INTERVAL.fullmatch(text.strip()) or re.search(f"(?i){_WORD}", text):
        return True
    return dashed and low <= high and bool(_BETWEEN_ENDS.search(text))
