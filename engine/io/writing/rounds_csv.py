"""A run's rounds as rows for a CSV."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from ...bandits import Bandit
from ...replay.recording import Recording
from .results_csv import as_text

HEADER = ("round", "policy", "arm", "arm_name", "reward", "candidates", "regret", "realised_regret")


def round_rows(
    bandit: Bandit, name: str, recording: Recording, rounds: range
) -> Iterator[tuple[object, ...]]:
    edges = np.arange(rounds.start - 1, rounds.stop)
    candidates = np.diff(recording.candidate.upto(edges)).T.tolist()
    regrets = (recording.regret(edges[1:], realised).tolist() for realised in (False, True))
    arms, policy = recording.arms[edges[:-1]].tolist(), as_text(name)
    names = [*map(as_text, bandit.problem.names)]
    numbers = [str(arm + 1) for arm in range(len(names))]
    for t, arm, among, *both in zip(rounds, arms, candidates, *regrets, strict=True):
        reward = float(bandit.payouts(recording.outcome(t))[arm, 0])
        yield t, policy, arm + 1, names[arm], reward, " ".join(compress(numbers, among)), *both
