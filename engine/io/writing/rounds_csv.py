"""A run's rounds as rows for a CSV."""

from collections.abc import Iterator

import numpy as np

from ...bandits import Bandit
from ...replay.recording import Recording
from .results_csv import as_text

HEADER = ("round", "policy", "arm", "arm_name", "reward", "candidates", "regret", "realised_regret")


def round_rows(
    bandit: Bandit, name: str, recording: Recording, rounds: range
) -> Iterator[tuple[object, ...]]:
    edges = np.arange(rounds.start - 1, rounds.stop)
    candidates = np.diff(recording.candidate.upto(edges)).T
    regrets = (recording.regret(edges[1:], realised).tolist() for realised in (False, True))
    for t, among, regret, realised in zip(rounds, candidates, *regrets, strict=True):
        arm = int(recording.arms[t - 1])
        reward = float(bandit.payouts(recording.outcome(t))[arm, 0])
        listed = " ".join(map(str, np.flatnonzero(among) + 1))
        yield (
            t,
            as_text(name),
            arm + 1,
            as_text(bandit.problem.names[arm]),
            reward,
            listed,
            regret,
            realised,
        )
