"""Markdown tables, in which a figure with a target is marked as met or missed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Judged:
    value: float
    unit: str
    met: bool

    @property
    def words(self):
        return figure(self.value) + self.unit

    def __str__(self):
        return f"{self.words} ✓" if self.met else f"**{self.words}** ✗"


def figure(value):
    """Three digits, or all of a whole number's."""
    return f"{value:,.0f}" if value >= 99.5 else f"{value:.2f}" if value < 9.95 else f"{value:.1f}"


def at_most(target, value, unit=""):
    return Judged(value, unit, value <= target)


def at_least(target, value, unit=""):
    return Judged(value, unit, value >= target)


class Table:
    def __init__(self, *header):
        self._header, self._rows = header, []

    def add(self, *cells):
        self._rows.append([figure(cell) if isinstance(cell, float) else cell for cell in cells])

    def misses(self):
        for row in self._rows:
            for column, cell in zip(self._header, row, strict=True):
                if isinstance(cell, Judged) and not cell.met:
                    yield f"{row[0]}; {column}: {cell.words}"

    def __str__(self):
        rule = ["---", *["--:"] * (len(self._header) - 1)]
        lines = (self._header, rule, *self._rows)
        return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
