"""Sweeps from the window, against runs played without the experiment."""

import time
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLineEdit

from banditorium.engine import library
from banditorium.engine.io.reading.scenario import parse_study
from banditorium.engine.policies import KINDS
from banditorium.engine.simulation.scenario import Player, Scenario
from banditorium.gui.widgets.plots.thinning import bends, thinned, with_spikes
from tests.engine.builders import coins
from tests.gui.test_experiment import plot, regrets
from tests.gui.test_export import export, finish_as, rows_of
from tests.gui.test_layout import experiment_tour

PLAYERS = Player(KINDS["epsilon-greedy"]), Player(KINDS["ucb1"])
SMALL = Scenario("Coins", coins(0.25, 0.75), PLAYERS, rounds=120, runs=12)
MORE_ARMS = """
bandit = { kind = "bernoulli", arms = 3 }
sweep = { over = "bandit.arms", values = [2, 8] }
"""


def with_epsilon(epsilon):
    return replace(SMALL, players=(replace(PLAYERS[0], given={"epsilon": epsilon}),))


def sweep(user, entry):
    user.click("Sweep a value")
    user.choose(entry)


@pytest.fixture
def user(launch):
    user = launch(SMALL)
    user.press("S")
    sweep(user, "ε (epsilon)")
    user.type_into("Values of ε", "0.5, 0.02 0.25")
    return user


def test_the_points_are_the_averages_of_plain_runs(user):
    swept, level = plot(user).plot.curves
    runs = [regrets(with_epsilon(epsilon), 0) for epsilon in (0.02, 0.25, 0.5)]
    assert swept.x.tolist() == [0.02, 0.25, 0.5]
    assert swept.y == pytest.approx([each.mean() for each in runs])
    reach = [2.201 * each.std(ddof=1) / 12**0.5 for each in runs]
    assert swept.band[2] - swept.y == pytest.approx(reach, rel=1e-4)
    assert level.y == pytest.approx(regrets(SMALL, 1).mean())
    assert {"ε", "0.02", "0.25", "0.5"} <= set(user.read(plot(user)))
    assert "Mean pseudo-regret after 120 rounds, 12 runs" in user.read(user.experiment.figure)
    user.click("Reward sweep")
    assert plot(user).plot.curves[0].y == pytest.approx(0.75 - swept.y / 120, abs=0.03)


def test_the_pointer_reads_off_a_point(user, qtbot):
    view = plot(user)
    at = QPoint(round(float(view.axes.across(0.24))), round(view.axes.area.center().y()))
    QTest.mouseMove(view.viewport(), at)
    qtbot.waitUntil(lambda: "ε = 0.25" in user.read(view))
    shown = float(user.beside(view, "ε = 0.25", 2))
    assert shown == pytest.approx(regrets(with_epsilon(0.25), 0).mean(), abs=0.006)


def test_a_log_axis_is_offered_only_above_zero(user):
    user.type_into("Values of ε", "0.01 0.1 1")
    user.click("Log x")
    assert plot(user).axes.x.share(0.1) == pytest.approx(0.5)
    user.type_into("Values of ε", "0 0.1 1")
    assert plot(user).axes.x.share(0.1) == pytest.approx(0.1)
    assert not user.find(QAbstractButton, "Log x").isEnabled()


@pytest.mark.parametrize(
    ("typed", "message"),
    [("0.1 2", "epsilon = 2"), ("0.1 x", 'not "x"'), ("0,1 0,2", "0 is given twice"), ("", "two")],
)
def test_bad_values_change_nothing(user, typed, message):
    user.type_into("Values of ε", typed)
    assert message in user.message
    assert user.find(QLineEdit, "Values of ε").text() == "0.5, 0.02, 0.25"


def test_a_sweep_of_the_bandit_takes_the_place_of_a_policys(user):
    sweep(user, "gap")
    user.type_into("Values of gap", "0.1 0.5")
    assert not user.find(QLineEdit, "Values of ε")
    ends = [curve.y[-1] for curve in plot(user).plot.curves]
    assert ends == pytest.approx([regrets(SMALL, player).mean() for player in (0, 1)])


@pytest.mark.parametrize("button", ["Remove the sweep", "Remove"])
def test_removing_the_sweep_or_its_policy_returns_to_the_curves(user, button):
    user.click(button)
    assert plot(user).plot.x_name == "round"
    assert not user.find(QAbstractButton, "Regret sweep")


def test_a_moment_says_that_it_lost_a_sweep(launch, tmp_path):
    user = launch(parse_study(MORE_ARMS, tmp_path))
    user.press("Ctrl+Shift+M")
    user.name_file(tmp_path / "now.toml")
    assert "no longer fits, so it was dropped" in user.message


def test_an_edit_says_that_it_dropped_a_sweep(launch, tmp_path):
    user = launch(parse_study(MORE_ARMS, tmp_path))
    user.click("Bandit")
    user.click("Table")
    user.settle()
    assert "no longer fits, so it was dropped" in user.message


def test_an_import_says_that_it_dropped_a_sweep(launch, tmp_path):
    (tmp_path / "table.csv").write_text("A,B\n1,2\n")
    user = launch(parse_study(MORE_ARMS, tmp_path))
    user.press("Ctrl+I")
    user.name_file(tmp_path / "table.csv")
    user.accept_preview()
    user.settle()
    assert "no longer fits, so it was dropped" in user.message


def test_a_sweep_is_saved_reopened_and_exported(user, launch, tmp_path):
    before = plot(user).plot.curves[0].y.tolist()
    user.press("Ctrl+S")
    user.name_file(tmp_path / "sweep.toml")
    later = launch(library.load_study(tmp_path / "sweep.toml"))
    assert plot(later).plot.curves[0].y.tolist() == before
    export(later, "Sweep as CSV…")
    finish_as(later, tmp_path / "sweep.csv")
    assert [float(row["regret"]) for row in rows_of(tmp_path / "sweep.csv")] == before


@pytest.mark.parametrize("runs", ["1", "3"])
@pytest.mark.quick_every(2)
def test_crowded_values_are_drawn_whole(user, runs):
    user.window.resize(1024, 768)
    user.type_into("Values of ε", " ".join(str(n**3 / 16_000) for n in range(25)))
    user.type_into("Runs", runs)
    user.press("S")
    assert not (found := experiment_tour(user)), "\n".join(found)


def test_a_thinned_curve_keeps_a_spike_of_one_round():
    x, y = np.arange(1000.0), np.zeros(1000)
    y[11] = 50
    rows = thinned(x, 200, 1000)
    assert set(with_spikes(rows, x, y)) - set(rows) == {11}


def test_a_sweep_is_narrowed_to_one_policy_and_widened_again(user):
    sweep(user, "gap")
    user.type_into("Values of gap", "0.1 0.5")
    user.click("for all policies")
    user.choose("UCB1")
    level, swept = plot(user).plot.curves
    assert (level.dashed, swept.dashed, swept.x.tolist()) == (True, False, [0.1, 0.5])
    assert swept.y[-1] == pytest.approx(regrets(SMALL, 1).mean())
    user.click("for UCB1")
    user.choose("All policies")
    assert not any(curve.dashed for curve in plot(user).plot.curves)


@pytest.mark.parametrize(("noise", "most_kept"), [(0, 70), (0.1, 200), (5, 200)])
def test_points_are_left_out_only_where_it_cannot_be_seen(noise, most_kept):
    x = np.linspace(1, 900, 200)
    y = 60 * np.log(x) + np.random.default_rng(1).normal(0, noise, 200)
    kept = bends(x, y)
    assert np.abs(np.interp(x, x[kept], y[kept]) - y).max() <= 0.3
    assert kept.sum() <= most_kept


def test_a_formula_is_swept_without_holding_up_the_window(launch, qtbot):
    user = launch(replace(library.load("pricing"), rounds=40, runs=4))
    user.press("S")
    user.window.file_controller.tasks.run(lambda: time.sleep(0.5), lambda _: None)
    sweep(user, "budget’s a")
    assert (user.message, user.window.session.study.sweeps) == ("Preparing the sweep…", ())
    qtbot.waitUntil(user.experiment.isVisible, timeout=30_000)
    assert [each.over for each in user.window.session.study.sweeps] == ["bandit.latent.budget.a"]
