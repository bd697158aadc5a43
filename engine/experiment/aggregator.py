"""Joins one panel's pieces, in a fixed order whichever arrives first, into a growing result."""

import math
from collections import defaultdict
from functools import reduce

import numpy as np

from ..simulation.scenario import Scenario
from . import plan
from .result import Measure, PolicyResult, Regret, Result
from .running_stats import RunningStats
from .task import MEASURES, Piece


class Aggregator:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.marks = plan.marks(scenario.rounds)
        self.cohorts = [plan.cohorts(scenario, player) for player in scenario.players]
        self.stops = plan.stops(scenario)
        self.result: Result | None = None
        self._done = 0
        self._pieces: dict[int, dict[tuple[int, int], Piece]] = defaultdict(dict)
        # Rows are only ever added, so a result can be a view of these.
        players, marks = len(scenario.players), len(self.marks)
        self._mean = np.empty((players, MEASURES + 2 * scenario.bandit.problem.arms, marks))
        self._se = np.empty_like(self._mean)
        self._singles = np.empty((players, 2, marks, min(scenario.runs, plan.SINGLE_RUNS)))

    def add(self, row: int, player: int, cohort: int, piece: Piece) -> None:
        """`row` is the place among the marks at which the piece starts."""
        self._pieces[row][player, cohort] = piece
        while len(self._pieces[self._done]) == sum(map(len, self.cohorts)):
            pieces = self._pieces.pop(self._done)
            rows = slice(self._done, self._done + pieces[0, 0].stats.mean.shape[1])
            policies = (
                self._join(player, rows, [pieces[player, c] for c in range(len(cohorts))])
                for player, cohorts in enumerate(self.cohorts)
            )
            self.result = Result(self.scenario, self.marks[: rows.stop], tuple(policies))
            self._done = rows.stop

    def _join(self, player: int, rows: slice, pieces: list[Piece]) -> PolicyResult:
        runs, mean, squares = reduce(RunningStats.joined, (piece.stats for piece in pieces))
        self._mean[player, :, rows] = mean
        self._se[player, :, rows] = np.sqrt(squares / (runs - 1) / runs) if runs > 1 else math.nan
        self._singles[player, :, rows] = np.concatenate(
            [piece.singles for piece in pieces], axis=-1
        )
        means, errors = self._mean[player, :, : rows.stop], self._se[player, :, : rows.stop]
        singles = self._singles[player, :, : rows.stop]
        final = np.concatenate([piece.latest for piece in pieces], axis=-1)
        regret, realised = (Regret(means[k], errors[k], runs, singles[k], final[k]) for k in (0, 1))
        arms = self.scenario.bandit.problem.arms
        others = (
            Measure(means[k], errors[k], runs)
            for k in (2, 3, 4, slice(MEASURES, MEASURES + arms), slice(MEASURES + arms, None))
        )
        return PolicyResult(self.scenario.names[player], regret, realised, *others)
