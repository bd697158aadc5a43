"""Each built-in shows what it is there to show."""

from dataclasses import replace

import numpy as np
import pytest

from engine import library

from .builders import PAPER_PROBABILITIES, PAPER_REWARDS, finish, pulled_arms, start, story


@pytest.mark.parametrize("number", [1, 2, 3])
def test_the_papers_cases(number):
    scenario = library.load(f"case-{number}")
    assert scenario.bandit.rewards.tolist() == PAPER_REWARDS
    assert scenario.bandit.probabilities == pytest.approx(PAPER_PROBABILITIES[number])
    assert (scenario.rounds, scenario.runs, scenario.names) == (20_000, 500, ("C-UCB", "UCB1"))


@pytest.mark.parametrize(
    ("player", "t"),
    [
        (0, 50),
        (1, 50),
        (0, 20_000),
        (1, 20_000),
    ],
)
def test_the_opening_run_is_near_the_median(player, t):
    game = start(library.load(), range(500), player=player)
    game.play_until(t)
    low, high = np.quantile(game.regret, [0.3, 0.7])
    assert low <= game.regret[0] <= high


def test_c_ucb_leads_the_opening_run_at_round_50():
    scenario = replace(library.load(), rounds=50)
    assert scenario.title == "One competitive arm"
    assert finish(scenario, player=0).regret < finish(scenario, player=1).regret


@pytest.mark.parametrize("name", ["case-1", "case-2", "case-3"])
def test_an_arm_is_ruled_out_within_ten_rounds(name):
    game, fewest = start(library.load(name)), 3
    for _ in range(10):
        game.play(game.choose())
        fewest = min(fewest, game.policy.candidates.sum())
    assert fewest < 3


def test_greedy_gets_stuck_and_a_little_exploring_does_not():
    scenario = library.load("greedy-gets-stuck")
    greedy, exploring = (pulled_arms(start(scenario, player=p), 1000)[:, 0] for p in (0, 1))
    best = scenario.bandit.fixed_means.argmax()
    assert len(set(greedy[10:])) == 1
    assert greedy[-1] != best
    assert (exploring[500:] == best).mean() > 0.8
    assert (finish(scenario, range(200)).regret > 150).mean() > 0.4


def test_two_coins_are_called_coins():
    assert story(library.load("two-coins"))[0].steps[-2].title.startswith("Pull Coin ")
