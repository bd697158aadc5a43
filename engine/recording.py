"""One player's run, kept so that any round of it can be shown again exactly."""

import math
from collections.abc import Sequence

import numpy as np

from . import limits
from .arrays import Floats, Ints
from .game import Game, pseudo_regret
from .moment import Books, Moment, narrate
from .policies.human import Human
from .scenario import Player, Scenario
from .tally import BYTES_PER_ARM_AND_ROUND, WORD, Tally

_CHECKPOINT_BUDGET_BYTES = 60_000_000
_ARRAY_OVERHEAD_BYTES = 200
_LEAST_WORDS_BETWEEN_CHECKPOINTS = 4


class Recording:
    """One thread may extend it while another reads the rounds up to `length`."""

    def __init__(
        self, scenario: Scenario, player: Player, run: int = 1, dictated: Sequence[int] = ()
    ) -> None:
        self.player = player
        self.rounds = scenario.rounds
        self.length = 0
        self._game = Game(scenario, player, scenario.chance(run), dictated)
        self._replay = Game(scenario, player, scenario.chance(run), dictated)
        arms = scenario.bandit.rules.arms
        self.arms = np.zeros(self.rounds, np.uint8)
        self.pulled = Tally(arms, self.rounds)
        self.candidate = Tally(arms, self.rounds)
        self._realised = np.zeros(self.rounds + 1)
        self._checkpoints = [self._game.save()]
        self.opening = Books.of(self._game.policy)
        state = self._checkpoints[0].policy.values()
        size = sum(array.nbytes + _ARRAY_OVERHEAD_BYTES for array in state)
        words = math.ceil(self.rounds / WORD * size / _CHECKPOINT_BUDGET_BYTES)
        self._interval = WORD * max(words, _LEAST_WORDS_BETWEEN_CHECKPOINTS)

    def extend(self, most: int = WORD, given_arm: int | None = None) -> None:
        """Record up to `most` more rounds. A person's rounds come with their `given_arm`."""
        game, start = self._game, self.length
        count = min(most, WORD - start % WORD, self.rounds - start)
        candidates = np.empty((count, game.policy.arms), bool)
        for row in range(count):
            arm = game.choose() if given_arm is None else np.array([given_arm])
            candidates[row] = game.policy.candidates[:, 0]
            game.play(arm)
            self.arms[start + row] = arm[0]
            self._realised[game.round] = game.realised_regret[0]
        self.pulled.write(start, self.arms[start : game.round, None] == np.arange(game.policy.arms))
        self.candidate.write(start, candidates)
        if count and game.round % self._interval == 0:
            self._checkpoints.append(game.save())
        self.length = game.round

    def complete(self, last_round: int) -> None:
        while self.length < min(last_round, self.rounds):
            self.extend()

    def regret(self, rounds: Ints, realised: bool = False) -> Floats:
        if realised:
            return self._realised[rounds]
        return pseudo_regret(self.pulled.upto(rounds), self._game.gaps)

    def moment(self, t: int) -> Moment:
        if not 1 <= t <= self.length:
            raise IndexError(f"round {t} is not recorded")
        game, checkpoint = self._replay, self._checkpoints[(t - 1) // self._interval]
        if not checkpoint.round <= game.round < t:
            game.restore(checkpoint)
        for arm in self.arms[game.round : t - 1, None].astype(np.intp):
            game.play(arm)
        return narrate(game, int(self.arms[t - 1]) if self.player.policy is Human else None)


def require_room_to_record(scenario: Scenario) -> None:
    per_round = 1 + 8 + 2 * scenario.bandit.rules.arms * BYTES_PER_ARM_AND_ROUND
    each = scenario.rounds * per_round + _CHECKPOINT_BUDGET_BYTES
    limits.require_memory(len(scenario.players) * each, "to record these rounds, arms and policies")
