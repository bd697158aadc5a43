"""A hidden state x is drawn, and arm k pays g_k(x).

The pseudo-reward of arm l, given that arm k paid r, is the largest g_l(x) over the states with
g_k(x) = r. Players know g but not P(X), so a state of probability 0 counts like any other.
"""

import math

import numpy as np

from .. import limits
from ..arrays import Cells, Flags, Floats, Ints, constant
from ..chance import Chance, Numbers, Stream
from ..rules import EPSILON, centre
from .bandit import Bandit

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_STATES_WORTH_A_SEARCH = 100


class Table(Bandit):
    def __init__(
        self,
        names: tuple[str, ...],
        probabilities: Floats,
        rewards: Floats,
        state_names: tuple[str, ...] = (),
    ) -> None:
        """`rewards` has a row per arm; `probabilities` sum to 1."""
        self.probabilities = probabilities
        self.rewards = rewards
        self.states = len(probabilities)
        self._state_names = state_names
        self.rules, centred = centre(names, rewards)
        self._arms = constant(len(names))
        self._by_state = np.ascontiguousarray(centred.T)
        self._means = np.array([self._expect(row) for row in centred])
        self._level, self._pseudo_by_level = _level_sets(self._by_state, self.rules.noise)
        cumulative = np.cumsum(probabilities)
        self._thresholds = cumulative / cumulative[-1]

    def state_name(self, state: int) -> str:
        if self._state_names:
            return self._state_names[state]
        return f"x{state + 1}".translate(_SUBSCRIPTS)

    def fitting_states(self, state: int, arm: int) -> Flags:
        """The states in which `arm` pays what it pays in `state`."""
        fits: Flags = self._level[:, arm] == self._level[state, arm]
        return fits

    def means(self, chance: Chance) -> Floats:
        return np.repeat(self._means[:, None], len(chance.runs), axis=1)

    def expected_pseudo_rewards(self, arm: int) -> Floats:
        by_state = self._pseudo_by_level[self._level[:, arm]]
        return np.array([self._expect(column) for column in by_state.T])

    def outcomes(self, chance: Chance) -> Stream:
        return Stream(chance, "outcome", convert=self._states_of)

    def pay(self, outcome: Numbers, arm: Ints, cell: Cells) -> Floats:
        return self._by_state.take(self._entry(outcome, arm))

    def pseudo_rewards(self, outcome: Numbers, arm: Ints) -> Floats:
        return self._pseudo_by_level.take(self._level.take(self._entry(outcome, arm)), axis=0)

    def payouts(self, outcome: Numbers) -> Floats:
        return self.rewards[:, outcome]

    def _entry(self, state: Ints, arm: Ints) -> Ints:
        entry: Ints = state * self._arms + arm
        return entry

    def _states_of(self, uniform: Floats, runs: slice) -> Ints:
        """How many thresholds each number has reached."""
        if self.states > _STATES_WORTH_A_SEARCH:
            return np.searchsorted(self._thresholds, uniform, side="right")
        reached = uniform >= self._thresholds[:-1, None, None]
        states: Ints = reached.view(np.uint8).sum(axis=0, dtype=np.uint8).astype(np.intp)
        return states

    def _expect(self, values: Floats) -> float:
        return math.fsum((self.probabilities * values).tolist())


def _level_sets(by_state: Floats, noise: float) -> tuple[Ints, Floats]:
    """Number each (arm, reward) pair, and find every arm's pseudo-reward for each.

    Returns the numbers, (states, arms), and the pseudo-rewards, (pairs, arms).
    """
    order = np.argsort(by_state.T, axis=1)
    ranked = np.take_along_axis(by_state.T, order, axis=1)
    is_new = np.diff(ranked, axis=1, prepend=-np.inf) > 4 * EPSILON * np.abs(ranked) + 2 * noise
    limits.require_at_most(
        int(is_new.sum()) * len(order),
        limits.PSEUDO_REWARDS,
        "pseudo-rewards (arms × each arm's distinct rewards)",
    )
    level = np.empty(by_state.shape, np.intp)
    np.put_along_axis(level.T, order, is_new.cumsum().reshape(order.shape) - 1, axis=1)
    highest = [
        np.maximum.reduceat(by_state[states], np.flatnonzero(starts))
        for states, starts in zip(order, is_new, strict=True)
    ]
    return level, np.concatenate(highest)
