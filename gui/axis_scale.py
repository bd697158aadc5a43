"""Round numbers for axes, and long numbers in few characters."""

import math
import re
from dataclasses import dataclass

from banditorium.engine.core.number_format import NumberFormat
from banditorium.engine.core.problem import ProblemSpec

_LONGEST = 8


def round_up(value: float, steps: tuple[int, ...] = (1, 2, 5, 10)) -> float:
    """The least number from `value` up that is one of `steps` times a power of ten."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(power * step for step in steps if power * step >= value * (1 - 1e-9))


def labelled(count: int, pitch: float, room: float) -> range:
    """Which of `count` things, `pitch` apart, get a label that needs `room`: the 5th, 10th, …"""
    every = round(round_up(max(room / pitch, 1)))
    return range(every - 1, count, every)


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    step: float

    @classmethod
    def around(cls, low: float, high: float, most_steps: int, grain: int = 1) -> "Scale":
        """The range widened to the nearest `grain`th of a step, or as far as two ticks need."""
        if high - low <= 1e-14 * abs(high):
            margin = abs(high) / 2 or 1
            low, high = low - margin, high + margin
        step = round_up((high - low) / max(most_steps, 2))
        unit = step / grain
        scale = cls(
            math.floor(low / unit + 1e-9) * unit, math.ceil(high / unit - 1e-9) * unit, step
        )
        return (
            scale if grain == 1 or len(scale._counts()) > 1 else cls.around(low, high, most_steps)
        )

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def ticks(self) -> list[tuple[float, str]]:
        power = math.floor(math.log10(self.step) + 1e-9)
        counts = self._counts()
        # No digit of a tick lies below the step's, so this many tell all the ticks apart.
        digits = len(str(max(map(abs, counts), default=0) * round(self.step / 10.0**power)))
        abridged = digits <= 4 and not -5 <= power < 3
        write = short if abridged else NumberFormat(max(0, -power))
        return [(count * self.step, write(count * self.step)) for count in counts]

    def _counts(self) -> range:
        """The ticks, in steps from zero."""
        return range(
            math.ceil(self.low / self.step - 1e-9), math.floor(self.high / self.step + 1e-9) + 1
        )


def short(value: float) -> str:
    """To four digits, in few characters: 20k, 1.5M, 2e−9."""
    value = float(f"{value:.4g}")
    if abs(value) < 1e12:
        for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
            if abs(value) >= size:
                return f"{value / size:.4g}{suffix}".replace("-", "−")
    return re.sub(r"e\+?(-?)0?", r"e\1", f"{value:.4g}").replace("-", "−")


def abridge(words: str, value: float, problem: ProblemSpec) -> tuple[str, str]:
    """Two shorter forms of `words`, the full text of `value`: for a chart, and for less room.

    Leading digits that all rewards share say nothing, so 1000000000.625 becomes …0.625.
    """
    if not math.isfinite(value):
        return words, words
    tail = _last_digits(words, max(problem.high - problem.low, abs(value - problem.origin)))
    rough = tail or short(float(f"{value:.3g}"))
    if len(words) <= _LONGEST:
        return words, rough
    return tail or (short(value) if abs(value) >= 1e7 else words), rough


def _last_digits(words: str, span: float) -> str:
    """Only the digits in which numbers within `span` differ. Empty if that is no shorter."""
    number = re.fullmatch(r"(−?)([\d.]+)", words.replace(",", ""))
    if not (number and span):
        return ""
    sign, digits = number.groups()
    place = math.floor(math.log10(span)) + 1
    start = len(digits.partition(".")[0]) - place - (place >= 0)
    return f"{sign}…{digits[start:]}" if 2 <= start < len(digits) else ""
