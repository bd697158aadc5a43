"""An experiment's curves as CSV."""

import csv
import math
from collections.abc import Sequence
from typing import TextIO

import numpy as np

from .result import Result

_MEASURES = ("regret", "realised_regret", "reward", "best_arm")


def write_csv(results: Sequence[Result], file: TextIO) -> None:
    """A row for each panel, policy and round."""
    arms = range(1, max(result.scenario.bandit.rules.arms for result in results) + 1)
    header = [
        *("panel", "policy", "round"),
        *(name + suffix for name in _MEASURES for suffix in ("", "_se")),
        *(f"{name}_{arm}" for name in ("pulls", "candidate") for arm in arms),
    ]
    writer = csv.writer(file)
    writer.writerow(header)
    for result in results:
        padding = np.full(
            (len(arms) - result.scenario.bandit.rules.arms, len(result.rounds)), np.nan
        )
        for policy in result.policies:
            measures = [getattr(policy, name) for name in _MEASURES]
            columns = [column for measure in measures for column in (measure.mean, measure.se)]
            table = np.vstack(
                (*columns, policy.pulls.mean, padding, policy.candidate.mean, padding)
            )
            labels = as_text(result.scenario.title), as_text(policy.name)
            for t, row in zip(result.rounds.tolist(), table.T.tolist(), strict=True):
                writer.writerow(
                    (*labels, t, *("" if math.isnan(value) else value for value in row))
                )


def as_text(name: str) -> str:
    """A spreadsheet would run a name such as =1+1."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name
