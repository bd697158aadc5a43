"""A new kind of bandit is shown without any change in the window's code."""

import numpy as np
import pytest

from banditorium.engine.bandits import Bandit
from banditorium.engine.core.problem import ProblemSpec
from banditorium.engine.core.random_source import Stream
from banditorium.engine.policies import KINDS
from banditorium.engine.simulation.scenario import Player, Scenario
from tests.engine.builders import table
from tests.engine.extensions.swapping_coins import SwappingCoins
from tests.gui.test_layout import faults

NAMES, SCALES = ("Arm 1", "Arm 2"), np.array([0.5, 1.0])


class Bare(Bandit):
    """Only what a bandit must have. Each arm pays a multiple of one uniform number."""

    problem = ProblemSpec(NAMES, low=0.0, high=1.0, spread=1.0, continuous=True)

    def means(self, random_source):
        return np.tile(SCALES[:, None] / 2, len(random_source.runs))

    def expected_pseudo_rewards(self, arm):
        return SCALES / 2

    def outcomes(self, random_source):
        return Stream(random_source, "outcome")

    def pay(self, outcome, arm, cell):
        return SCALES[arm] * outcome

    def pseudo_rewards(self, outcome, arm, reward):
        return outcome[:, None] * SCALES

    def payouts(self, outcome):
        return SCALES[:, None] * outcome


class Wrapper(Bandit):
    """It is no Table, but plays one and offers it."""

    def __init__(self, inner):
        self.inner, self.problem = inner, inner.problem

    state_list = reward_table = property(lambda self: self.inner)
    means = property(lambda self: self.inner.means)
    expected_pseudo_rewards = property(lambda self: self.inner.expected_pseudo_rewards)
    outcomes = property(lambda self: self.inner.outcomes)
    pay = property(lambda self: self.inner.pay)
    pseudo_rewards = property(lambda self: self.inner.pseudo_rewards)
    payouts = property(lambda self: self.inner.payouts)


BANDITS = {
    "swapping": (SwappingCoins(NAMES, np.array([0.25, 0.5])), ["Pulls"]),
    "bare": (Bare(), ["Matrix", "Pulls"]),
    "wrapper": (Wrapper(table([[0, 0.5], [1, 0]])), ["Table", "Matrix", "Pulls"]),
}


@pytest.fixture
def opened(launch):
    def opened(name):
        players = Player(KINDS["c-ucb"]), Player(KINDS["ucb1"])
        return launch(Scenario("New", BANDITS[name][0], players, rounds=60, runs=3), (1024, 768))

    return opened


@pytest.mark.parametrize("name", BANDITS)
def test_the_stage_and_the_experiment_offer_what_the_bandit_can_show(opened, name):
    user = opened(name)
    user.go_to(30)
    assert [tab.words for tab in user.screen.inspector.tabs.buttons] == BANDITS[name][1]
    user.press("T")
    assert {"true mean 0.25", "true mean 0.50"} <= set(user.read(user.screen.machines))
    for _ in BANDITS[name][1]:
        assert not [*faults(user)]
        user.press("M")
    user.press("Ctrl+2")
    assert not [*faults(user)]
    assert ("functions" in user.experiment.findings.plots) == (name == "wrapper")
    assert {"C-UCB", "UCB1"} <= set(user.read(user.experiment.table))


@pytest.mark.parametrize("name", ["swapping"])
def test_the_bandit_screen_gives_the_analysis(opened, name):
    user = opened(name)
    user.press("Ctrl+3")
    assert [row[2] for row in user.cells(user.editor.verdict.analysis)] == ["mean", "0.25", "0.5"]
    assert [row[0] for row in user.cells(user.editor.form.sheet)] == ["arm", *NAMES]
    assert not [*faults(user)]
    assert ("There is no picture of this bandit" in user.read(user.editor.graph)) == (
        name == "bare"
    )
