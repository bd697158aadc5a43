"""The unit of work: one policy, one cohort of runs, one stretch of rounds."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.random_source import RandomSource
from ..simulation.loop import Checkpoint, Game, pseudo_regret
from ..simulation.scenario import Scenario
from .plan import SINGLE_RUNS
from .running_stats import RunningStats

MEASURES = 5
"""The rows of a piece's moments that come before those by arm."""
_CELLS_IN_CACHE = 200_000


class Piece(NamedTuple):
    stats: RunningStats
    """A row each for regret, realised regret, reward, best-arm share and average reward; then
    the pulls of each arm; then whether each arm was a candidate."""
    singles: Floats
    """Both regrets of the runs that keep their curve, (2, marks, runs)."""
    latest: Floats
    """Both regrets of every run at the last mark, (2, runs)."""

    @classmethod
    def in_turn(cls, pieces: "list[Piece]") -> "Piece":
        """Of the same runs, at one piece's marks after another's."""
        runs, means, squares = zip(*(piece.stats for piece in pieces), strict=True)
        stats = RunningStats(runs[0], np.hstack(means), np.hstack(squares))
        return cls(stats, np.hstack([piece.singles for piece in pieces]), pieces[-1].latest)


class ResumeState(NamedTuple):
    """Where the next task goes on."""

    checkpoint: Checkpoint
    sums: Floats
    """At the last mark: each run's rewards, its pulls of a best arm, and its rounds, (3, runs)."""


@dataclass(frozen=True)
class Task:
    panel: str
    """Names the scenario, which can be large and so is sent to each worker only once."""
    player: int
    runs: range
    marks: Ints
    stop: int
    start: ResumeState | None


Answer = tuple[ResumeState, Piece | None]
"""There is no piece from a stretch that lies between two marks."""

_scenarios: dict[str, Scenario] = {}


def perform(task: Task, scenario: Scenario | None) -> Answer | None:
    """Returns None to ask for the scenario."""
    if scenario is None:
        scenario = _scenarios.get(task.panel)
    else:
        _remember(task.panel, scenario)
    if scenario is None:
        return None
    game = Game(scenario, scenario.players[task.player], RandomSource(scenario.seed, task.runs))
    sums = np.zeros((3, len(task.runs)))
    if task.start:
        game.restore(task.start.checkpoint)
        sums = task.start.sums
    pieces, singles = [], max(0, SINGLE_RUNS - task.runs.start)
    batch = max(_CELLS_IN_CACHE // game.policy.pulls.size, 1)
    for row in range(0, len(task.marks), batch):
        piece, sums = _measure(game, task.marks[row : row + batch], sums, singles)
        pieces.append(piece)
    game.play_until(task.stop)
    return ResumeState(game.save(), sums), Piece.in_turn(pieces) if pieces else None


def _remember(panel: str, scenario: Scenario) -> None:
    """Keep it with the other panels of its experiment, and forget earlier experiments."""
    experiment = panel.partition("/")[0]
    for other in list(_scenarios):
        if not other.startswith(experiment):
            _scenarios.pop(other, None)
    _scenarios[panel] = scenario


def _measure(game: Game, marks: Ints, before: Floats, singles: int) -> tuple[Piece, Floats]:
    """Play to the last of `marks`. `before` and the second result are a bookmark's sums."""
    policy, shape = game.policy, (len(marks), game.policy.runs)
    values, candidates = (
        np.empty((MEASURES + policy.arms, *shape)),
        np.empty((policy.arms, *shape), bool),
    )
    sums = np.empty((3, 1 + len(marks), policy.runs))
    (regret, realised), pulls, (paid, best, rounds) = values[:2], values[MEASURES:], sums[:, 1:]
    for row, t in enumerate(marks.tolist()):
        game.play_until(t - 1)
        arm = game.choose()
        candidates[:, row] = policy.candidates
        game.play(arm)
        pulls[:, row], realised[row] = policy.pulls, game.realised_regret
        np.add.reduce(policy.totals, out=paid[row])
    regret[:] = pseudo_regret(pulls, game.gaps[:, None])
    np.einsum("amr,ar->mr", pulls, (game.gaps == 0).astype(float), out=best)
    sums[:, 0], rounds[:] = before, marks[:, None]
    gains = np.diff(sums, axis=1)
    np.divide(gains[:2], gains[2], out=values[2:4])
    np.divide(paid, rounds, out=values[4])
    values[2:5:2] += policy.problem.origin
    kept, latest = values[:2, :, :singles].copy(), values[:2, -1].copy()
    stats = RunningStats.of(values).above(RunningStats.of_flags(candidates))
    return Piece(stats, kept, latest), sums[:, -1].copy()
