"""How an experiment is cut into tasks. It depends on the scenario alone, never on the executor."""

import math
from itertools import pairwise

import numpy as np

from ..arrays import Ints
from ..chance import TILE_RUNS
from ..scenario import Scenario

SINGLE_RUNS = 500
"""How many runs keep their whole regret curve."""
_EVEN_MARKS, _LOG_MARKS = 1000, 100
_COHORT_CELLS, _SMALLEST_COHORT = 12_000, 2 * TILE_RUNS
# A round costs about as much as this many arms × runs, plus those it really has.
_ROUND_OVERHEAD_CELLS, _TASK_CELLS = 1500, 4_000_000
_FEWEST_STRETCHES = 12


def marks(rounds: int) -> Ints:
    """The rounds at which results are kept: evenly spaced, and closer early on for a log axis."""
    even = np.arange(1, _EVEN_MARKS + 1) * rounds // _EVEN_MARKS
    early = np.geomspace(1, max(rounds // 100, 1), _LOG_MARKS).round().astype(np.intp)
    return np.unique(np.concatenate((even[even > rounds // 100], early)))


def cohorts(scenario: Scenario) -> list[range]:
    """Runs that step together: enough to spread numpy's overhead, few enough to stay in cache."""
    largest = max(_COHORT_CELLS // scenario.bandit.rules.arms, _SMALLEST_COHORT)
    count, tiles = math.ceil(scenario.runs / largest), math.ceil(scenario.runs / TILE_RUNS)
    edges = [min(tiles * part // count * TILE_RUNS, scenario.runs) for part in range(count + 1)]
    return [range(*pair) for pair in pairwise(edges)]


def stretches(scenario: Scenario) -> list[slice]:
    """Slices of the marks. They start short, so that a curve shows at once, and stay brief."""
    rounds = marks(scenario.rounds)
    cells = len(cohorts(scenario)[0]) * scenario.bandit.rules.arms
    longest = min(
        _TASK_CELLS / (cells + _ROUND_OVERHEAD_CELLS), scenario.rounds / _FEWEST_STRETCHES
    )
    length, edges = longest / 16, [0]
    while edges[-1] < len(rounds):
        end = (rounds[edges[-1] - 1] if edges[-1] else 0) + length
        edges.append(max(int(np.searchsorted(rounds, end, side="right")), edges[-1] + 1))
        length = min(4 * length, longest)
    return [slice(*pair) for pair in pairwise(edges)]


def memory_needed(scenario: Scenario) -> int:
    """Bytes in the process that gathers the results."""
    arms, total = scenario.bandit.rules.arms, 0
    for player in scenario.players:
        state = arms * (6 + arms * player.policy.uses_pseudo_rewards) + 10
        curves = 4 * arms + 2 * min(scenario.runs, SINGLE_RUNS)
        total += 8 * (scenario.runs * state + len(marks(scenario.rounds)) * curves)
    return total
