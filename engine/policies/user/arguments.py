"""What a student's `choose` can ask for. docs/own-policy.md lists them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ...core.arrays import Floats, Ints

if TYPE_CHECKING:
    from .policy import UserPolicy


def _by_run(values: Floats | Ints) -> list[object]:
    """New lists, so that the student cannot spoil the books."""
    lists: list[object] = values.T.tolist()
    return lists


def _pseudo_means(policy: "UserPolicy") -> Floats:
    """(judged arm, pulled arm, runs), and ∞ from an arm that was never pulled."""
    totals = policy.pseudo_totals.T.reshape(policy.arms, policy.arms, policy.runs).copy()
    totals[np.diag_indices(policy.arms)] = policy.totals
    return np.where(policy.pulls > 0, totals / np.maximum(policy.pulls, 1), np.inf)


READINGS: dict[str, Callable[["UserPolicy", int], list[object]]] = {
    "t": lambda p, t: [t] * p.runs,
    "pulls": lambda p, t: _by_run(p.pulls.astype(np.intp)),
    "means": lambda p, t: _by_run(p.sample_means() + p.problem.origin * (p.pulls > 0)),
    "totals": lambda p, t: _by_run(p.totals + p.problem.origin * p.pulls),
    "last_arm": lambda p, t: _by_run(p.last_arm) if t > 1 else [None] * p.runs,
    "last_reward": lambda p, t: (
        _by_run(p.last_reward + p.problem.origin) if t > 1 else [None] * p.runs
    ),
    "pseudo_means": lambda p, t: _by_run(_pseudo_means(p) + p.problem.origin),
    "horizon": lambda p, t: [p.config.rounds] * p.runs,
    "spread": lambda p, t: [p.problem.spread] * p.runs,
}
"""Each run's value in round t."""

CARRIED: dict[str, Callable[[int, int], object]] = {
    "rng": lambda run, seed: np.random.default_rng((run, seed)),
    "memory": lambda run, seed: {},
}
"""What a run starts with, and the student's code then changes."""

ARGUMENTS = (*READINGS, *CARRIED)
