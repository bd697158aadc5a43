"""Averages over many runs."""

from .result import Measure, PolicyResult, Result
from .runner import Experiment, run
from .workers import Workers

__all__ = ["Experiment", "Measure", "PolicyResult", "Result", "Workers", "run"]
