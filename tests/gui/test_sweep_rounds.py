"""A sweep of the rounds from the window, against runs played without the experiment."""

from dataclasses import replace

import pytest

from tests.gui.test_experiment import plot, regrets
from tests.gui.test_sweeps import SMALL, sweep


@pytest.fixture
def user(launch):
    user = launch(SMALL)
    user.press("S")
    sweep(user, "rounds")
    return user


def test_each_point_is_drawn_at_its_own_last_round(user):
    assert plot(user).plot.x_values == (15, 30, 60, 120, 240, 480)
    user.type_into("Values of rounds", "300, 10")
    for player, curve in enumerate(plot(user).plot.curves):
        wanted = [regrets(replace(SMALL, rounds=rounds), player).mean() for rounds in (10, 300)]
        assert curve.y == pytest.approx(wanted)
    assert player == 1
    assert {"rounds", "10", "300"} <= set(user.read(plot(user)))
    heading = "Mean pseudo-regret after each number of rounds, 12 runs"
    assert heading in user.read(user.experiment.figure)


def test_a_policy_that_is_left_out_says_how_long_it_played(user):
    user.click("for all policies")
    user.choose("ε-greedy")
    _, level = plot(user).plot.curves
    assert level.y == pytest.approx(regrets(SMALL, 1).mean())
    assert "Dashed: not swept, after 120 rounds." in " ".join(user.read(user.experiment.figure))
