"""Mean pseudo-regret against separate implementations, which averaged 2,000 runs."""

import math

import pytest

from .builders import coins, finish, paper_case, solo

FIVE_ARMS = coins(0.35, 0.8, 0.2, 0.65, 0.5)


@pytest.mark.parametrize(
    ("bandit", "kind", "rounds", "runs", "expected"),
    [
        (paper_case(1), "ucb1", 1000, 1000, 112.4),
        (paper_case(1), "c-ucb", 1000, 1000, 39.2),
        (paper_case(2), "ucb1", 1000, 1000, 174.5),
        (paper_case(2), "c-ucb", 1000, 1000, 133.8),
        (paper_case(3), "ucb1", 1000, 1000, 173.4),
        (paper_case(3), "c-ucb", 1000, 1000, 167.7),
        (FIVE_ARMS, "random", 10_000, 128, 3000.5),
        (FIVE_ARMS, "epsilon-greedy", 10_000, 128, 330.5),
        (FIVE_ARMS, "successive-elimination", 10_000, 128, 1019.7),
        (FIVE_ARMS, "ucb1", 10_000, 128, 179.7),
        (FIVE_ARMS, "thompson", 10_000, 64, 29.9),
    ],
)
def test_within_three_standard_errors(bandit, kind, rounds, runs, expected):
    regret = finish(solo(bandit, kind, rounds, ties="first"), range(runs)).regret
    standard_error = regret.std(ddof=1) * math.sqrt(1 / runs + 1 / 2000)
    assert regret.mean() == pytest.approx(expected, abs=3 * standard_error)


def test_explore_then_commit_pays_only_for_exploring():
    regret = finish(solo(FIVE_ARMS, "explore-then-commit", 10_000), range(32)).regret
    assert regret == pytest.approx(499.5)


def test_elimination_keeps_alternating_between_close_arms():
    game = finish(solo(coins(0.45, 0.55), "successive-elimination", 10_000), range(128))
    assert game.policy.candidates.all(axis=0).mean() == pytest.approx(0.98, abs=0.04)
