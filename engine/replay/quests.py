"""Finding a run in which something unusual happens, and counting how often it does."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..chance import TILE_RUNS, Chance
from ..game import Game
from ..scenario import Scenario

_RUNS, _ROUNDS, _COHORT_CELLS, _MOST_CELLS = 1024, 20_000, 1536, 12_288
_LONG_SHARE = 0.1


class Findings(NamedTuple):
    """For each run of a cohort."""

    happened: Flags
    extent: Floats
    """The run with the most is the one to show."""
    round: Ints


@dataclass(frozen=True)
class Quest:
    words: str
    """It follows "a run where"."""
    players: tuple[int, ...]
    """The first is the one to watch."""
    measure: Callable[[list[Game], int], Findings]


def quests(scenario: Scenario) -> list[Quest]:
    found, names = [], scenario.names
    kinds = [player.policy.kind for player in scenario.players]
    for index, (kind, name) in enumerate(zip(kinds, names, strict=True)):
        if kind == "explore-then-commit":
            found.append(Quest(f"{name} commits to the wrong arm", (index,), _wrong_commitment))
        elif scenario.players[index].policy.candidate_words:
            words = f"{name} rules out the best arm for over {_LONG_SHARE:.0%} of the rounds"
            found.append(Quest(words, (index,), _best_arm_ruled_out))
        elif kind != "random":
            found.append(Quest(f"{name} pulls a worse arm most", (index,), _wrong_favourite))
        if kind == "c-ucb" and "ucb1" in kinds:
            rival = kinds.index("ucb1")
            found.append(Quest(f"{name} loses to {names[rival]}", (index, rival), _loses))
    return found


def cohorts(scenario: Scenario) -> list[range]:
    """The runs to search: fewer where arms are many."""
    arms = scenario.bandit.rules.arms
    size = max(_COHORT_CELLS // arms // TILE_RUNS, 1) * TILE_RUNS
    runs = min(_RUNS, max(_MOST_CELLS // arms // TILE_RUNS, 2) * TILE_RUNS)
    return [range(start, min(start + size, runs)) for start in range(0, runs, size)]


def rounds_searched(scenario: Scenario) -> int:
    return min(scenario.rounds, _ROUNDS)


def search(scenario: Scenario, quest: Quest, runs: range) -> Findings:
    games = [
        Game(scenario, scenario.players[index], Chance(scenario.seed, runs))
        for index in quest.players
    ]
    return quest.measure(games, rounds_searched(scenario))


def _best_is_out(game: Game) -> Flags:
    out: Flags = ~(game.policy.candidates & (game.gaps == 0)).any(axis=0)
    return out


def _wrong_commitment(games: list[Game], rounds: int) -> Findings:
    (game,) = games
    while game.round < rounds and game.policy.candidates.all():
        game.play(game.choose())
    loss = (game.gaps * game.policy.candidates).sum(axis=0)
    return Findings(_best_is_out(game), loss, np.full(len(loss), min(game.round + 1, rounds)))


def _best_arm_ruled_out(games: list[Game], rounds: int) -> Findings:
    (game,) = games
    count, last = np.zeros(game.policy.runs), np.zeros(game.policy.runs, np.intp)
    for t in range(1, rounds + 1):
        arm = game.choose()
        out = _best_is_out(game)
        count += out
        last[out] = t
        game.play(arm)
    return Findings(count > _LONG_SHARE * rounds, count, last)


def _wrong_favourite(games: list[Game], rounds: int) -> Findings:
    (game,) = games
    game.play_until(rounds)
    pulls, best = game.policy.pulls, game.gaps == 0
    wrong = (pulls * ~best).max(axis=0) > (pulls * best).max(axis=0)
    return Findings(wrong, game.regret, np.full(len(wrong), rounds))


def _loses(games: list[Game], rounds: int) -> Findings:
    for game in games:
        game.play_until(rounds)
    excess = games[0].regret - games[1].regret
    margin = games[0].bandit.rules.round_off(rounds) * rounds
    return Findings(excess > margin, excess, np.full(len(excess), rounds))
