"""A sweep's results: how each policy's regret, reward and stops depend on the swept value."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..core.arrays import Floats, Ints
from ..study.study import Study
from .measure import Measure
from .result import Result
from .stops import STOP_MEASURES

_MEASURES = ("regret", "realised_regret", "average_reward")


@dataclass(frozen=True)
class Trend:
    """One policy's results at each swept value. Each measure has an entry for each of `values`."""

    panel: int
    player: int
    name: str
    over: str
    values: Floats
    rounds: Ints
    """The round at which each value is measured.

    It is the last that all values and the unswept panel have reached, but in a sweep of the rounds
    each value's own last.
    """
    regret: Measure
    realised_regret: Measure
    average_reward: Measure
    stopped: Measure | None = None
    stop_round: Measure | None = None
    wrong: Measure | None = None
    """These three are as in `Stops`, and only for a policy that can name an arm."""

    def rows(self) -> list[dict[str, float]]:
        """For each value, its measures and their standard errors."""
        columns = {"value": self.values}
        for name in (*_MEASURES, *STOP_MEASURES):
            if measure := getattr(self, name):
                columns |= {name: measure.mean, f"{name}_se": measure.se}
        table = np.column_stack([*columns.values()]).tolist()
        return [dict(zip(columns, row, strict=True)) for row in table]


def trends_of(study: Study, results: Sequence[Result | None]) -> list[Trend]:
    """Group the results of `study.scenarios` by policy. Empty until each scenario has a result."""
    started = [result for result in results if result]
    return [*_trends(study, started)] if study.sweeps and len(started) == len(results) else []


def _trends(study: Study, results: list[Result]) -> Iterator[Trend]:
    point_results = iter(results[len(study.panels) :])
    for number, panel in enumerate(study.panels):
        by_sweep = [[*islice(point_results, len(sweep.values))] for sweep in study.sweeps]
        row_counts = [
            max(int(point.rounds.searchsorted(results[number].reached, side="right")), 1)
            for sweep, points in zip(study.sweeps, by_sweep, strict=True)
            for point in points
            if not sweep.sets_rounds
        ]
        for sweep, points in zip(study.sweeps, by_sweep, strict=True):
            row = -1 if sweep.sets_rounds else min(row_counts) - 1
            values, rounds = np.sort(sweep.values), np.array([p.rounds[row] for p in points])
            for player in sweep.players(panel):
                name = panel.names[player]
                policies = [point[name] for point in points]
                measures = {key: _by_value(policies, key, row) for key in _MEASURES}
                if stops := [policy.stops for policy in policies if policy.stops]:
                    measures |= {key: _by_value(stops, key, row) for key in STOP_MEASURES}
                yield Trend(number, player, name, sweep.over, values, rounds, **measures)


def _by_value(owners: Sequence[object], name: str, row: int) -> Measure:
    """One row of each owner's measure of that name."""
    measures: list[Measure] = [getattr(owner, name) for owner in owners]
    counts = [measure.counts[row] for measure in measures if measure.counts is not None]
    mean, se = np.array([(measure.mean[row], measure.se[row]) for measure in measures]).T
    return Measure(mean, se, measures[0].runs, counts=np.array(counts) if counts else None)
