"""The unit of work: one policy, one cohort of runs, one stretch of rounds."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..chance import Chance
from ..game import Checkpoint, Game, pseudo_regret
from ..scenario import Scenario
from .plan import SINGLE_RUNS


class Moments(NamedTuple):
    """Of some runs, for each measure and mark."""

    runs: int
    mean: Floats
    squares: Floats
    """The sum of squared distances from the mean."""

    @classmethod
    def of(cls, values: Floats) -> "Moments":
        """The runs are the last axis. `values` is overwritten."""
        first = values[..., 0].copy()
        values -= first[..., None]  # so that runs which agree have a spread of exactly 0
        shift = values.mean(axis=-1)
        values -= shift[..., None]
        return cls(values.shape[-1], first + shift, np.einsum("...r,...r->...", values, values))

    def joined(self, other: "Moments") -> "Moments":
        runs, step = self.runs + other.runs, other.mean - self.mean
        between = step**2 * (self.runs * other.runs / runs)
        return Moments(
            runs, self.mean + step * (other.runs / runs), self.squares + other.squares + between
        )


class Piece(NamedTuple):
    moments: Moments
    """A row each for regret, realised regret, reward and best-arm share; then the pulls of each
    arm; then whether each arm was a candidate."""
    singles: Floats
    """Both regrets of the runs that keep their curve, (2, marks, runs)."""
    latest: Floats
    """Both regrets of every run at the last mark, (2, runs)."""


@dataclass(frozen=True)
class Task:
    panel: str
    """Names the scenario, which can be large and so is sent to each worker only once."""
    player: int
    runs: range
    marks: Ints
    start: Checkpoint | None


_scenarios: dict[str, Scenario] = {}


def perform(task: Task, scenario: Scenario | None) -> tuple[Checkpoint, Piece] | None:
    """Returns None to ask for the scenario."""
    if scenario is None:
        scenario = _scenarios.get(task.panel)
    else:
        _remember(task.panel, scenario)
    if scenario is None:
        return None
    game = Game(scenario, scenario.players[task.player], Chance(scenario.seed, task.runs))
    if task.start:
        game.restore(task.start)
    piece = _measure(game, task.marks, singles=max(0, SINGLE_RUNS - task.runs.start))
    return game.save(), piece


def _remember(panel: str, scenario: Scenario) -> None:
    """Keep it with the other panels of its experiment, and forget earlier experiments."""
    experiment = panel.partition("/")[0]
    for other in list(_scenarios):
        if not other.startswith(experiment):
            _scenarios.pop(other, None)
    _scenarios[panel] = scenario


def _measure(game: Game, marks: Ints, singles: int) -> Piece:
    policy, arms = game.policy, game.policy.arms
    values = np.empty((4 + 2 * arms, len(marks), policy.runs))
    regret, realised, reward, best = values[:4]
    pulls, candidates = values[4 : 4 + arms], values[4 + arms :]
    is_best = game.gaps == 0
    spans = np.diff(marks, prepend=game.round)[:, None]
    paid_before, best_before = policy.totals.sum(axis=0), (policy.pulls * is_best).sum(axis=0)
    for row, t in enumerate(marks.tolist()):
        game.play_until(t - 1)
        arm = game.choose()
        candidates[:, row] = policy.candidates
        game.play(arm)
        pulls[:, row], realised[row] = policy.pulls, game.realised_regret
        np.add.reduce(policy.totals, out=reward[row])
    regret[:] = pseudo_regret(pulls, game.gaps[:, None])
    best[:] = (
        np.diff((pulls * is_best[:, None]).sum(axis=0), axis=0, prepend=best_before[None]) / spans
    )
    reward[:] = np.diff(reward, axis=0, prepend=paid_before[None]) / spans + policy.rules.origin
    kept, latest = values[:2, :, :singles].copy(), values[:2, -1].copy()
    return Piece(Moments.of(values), kept, latest)
