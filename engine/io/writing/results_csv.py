"""An experiment's curves, or a sweep's points, as CSV."""

import csv
import math
from collections.abc import Iterable, Sequence
from typing import TextIO

import numpy as np

from ...experiment.result import Result
from ...experiment.trends import Trend
from ...study.study import Study

_MEASURES = ("regret", "realised_regret", "reward", "best_arm")


def write_csv(results: Sequence[Result], file: TextIO) -> None:
    """A row for each panel, policy and round."""
    arms = range(1, max(result.scenario.bandit.problem.arms for result in results) + 1)
    header = [
        *("panel", "policy", "round"),
        *(name + suffix for name in _MEASURES for suffix in ("", "_se")),
        *(f"{name}_{arm}" for name in ("pulls", "candidate") for arm in arms),
    ]
    writer = csv.writer(file)
    writer.writerow(header)
    for result in results:
        padding = np.full(
            (len(arms) - result.scenario.bandit.problem.arms, len(result.rounds)), np.nan
        )
        for policy in result.policies:
            measures = [getattr(policy, name) for name in _MEASURES]
            columns = [column for measure in measures for column in (measure.mean, measure.se)]
            table = np.vstack(
                (*columns, policy.pulls.mean, padding, policy.candidate.mean, padding)
            )
            labels = as_text(result.scenario.title), as_text(policy.name)
            for t, row in zip(result.rounds.tolist(), table.T.tolist(), strict=True):
                writer.writerow((*labels, t, *_cells(row)))


def write_sweep_csv(study: Study, trends: Sequence[Trend], file: TextIO) -> None:
    """A row for each panel, swept policy and value."""
    writer = csv.writer(file)
    writer.writerow(("panel", "policy", "round", "over", *trends[0].rows()[0]))
    for trend in trends:
        labels = as_text(study.panels[trend.panel].title), as_text(trend.name)
        for row in trend.rows():
            writer.writerow((*labels, trend.round, trend.over, *_cells(row.values())))


def _cells(numbers: Iterable[float]) -> list[float | str]:
    return ["" if math.isnan(number) else number for number in numbers]


def as_text(name: str) -> str:
    """A spreadsheet would run a name such as =1+1."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name
