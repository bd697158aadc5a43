"""A new kind of bandit is shown without any change in the window's code."""

import numpy as np
import pytest

from banditorium.engine.policies import KINDS
from banditorium.engine.simulation.scenario import Player, Scenario
from tests.engine.builders import table
from tests.engine.extensions.swapping_coins import SwappingCoins
from tests.gui.new_bandits import NAMES, Bare, Wrapper
from tests.gui.test_layout import faults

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


@pytest.mark.parametrize("name", BANDITS)
def test_the_bandit_screen_gives_the_analysis(opened, name):
    user = opened(name)
    user.press("Ctrl+3")
    assert [row[2] for row in user.cells(user.editor.verdict.analysis)] == ["mean", "0.25", "0.5"]
    assert [row[0] for row in user.cells(user.editor.form.sheet)] == ["arm", *NAMES]
    assert not [*faults(user)]
    assert ("There is no picture of this bandit" in user.read(user.editor.graph)) == (
        name == "bare"
    )
