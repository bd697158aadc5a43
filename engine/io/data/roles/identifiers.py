"""Counters, identifiers and dates, which are never arms or rewards."""

import numpy as np

from .. import words
from ..column import Column
from .assignment import Assignment

_ENOUGH_ROWS = 12
"""In fewer, an arm's rewards may well be whole numbers that only rise."""


def is_identifier(column: Column, found: Assignment) -> bool:
    if column.is_date:
        return True
    if column.is_called(words.ARMS) or column is found.layout.probability:
        return False
    if column.mentions(words.IDENTIFIERS) and not (column.measure and column.is_binary):
        return column.is_whole or not column.is_numeric or column.is_sorted
    if not column.header and found.layout.has_header:
        return column.index == 0 and column.is_count  # the index of pandas or R
    # A table that names its states or gives probabilities means what it says.
    if column in found.series or any(label.index < column.index for label in found.labels):
        return False
    if column.is_called(words.PEOPLE):
        return column.is_words or (column.is_whole and not column.is_binary)
    if column.is_called(words.TIMES) and (column.is_words or column.is_sorted):
        return True
    return _has_serial_numbers(column, found)


def _has_serial_numbers(column: Column, found: Assignment) -> bool:
    if not column.is_count or column.repeats or found.rows < 3:
        return False
    others = [other for other in found.columns if other is not column and other.is_numeric]
    if column.counts_up and not column.measure and any(c.repeats for c in found.worded):
        return True
    if all(other.is_sorted for other in others):
        return False
    if column.counts_up and all(other.is_binary or other.is_chances for other in others):
        return True
    if found.rows < _ENOUGH_ROWS or (column.measure and not column.counts_up):
        return False
    low, high = column.known.min(), column.known.max()
    is_long = low >= 10_000 and len(f"{low:.0f}") == len(f"{high:.0f}")
    dwarfs = all(np.abs(c.known).max(initial=0) * 100 < low or c.is_sorted for c in others)
    return column.is_sorted or high - low < found.rows or (is_long and dwarfs)
