"""Averages over many runs."""

from .result import Measure, PolicyResult, Result
from .runner import Experiment, run
from .trends import Trend, trends_of
from .workers import Workers

__all__ = [
    "Experiment",
    "Measure",
    "PolicyResult",
    "Result",
    "Trend",
    "Workers",
    "run",
    "trends_of",
]
