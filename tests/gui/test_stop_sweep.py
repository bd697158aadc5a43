"""The mean stop round in a sweep, at values where few runs stop or none."""

from dataclasses import replace

import pytest

from banditorium.engine.study.study import PlotOptions, Study
from banditorium.engine.sweep import Sweep
from banditorium.gui.screens.experiment.sweep_plots import sweep_plots
from banditorium.gui.widgets.theme import Theme
from tests.engine.builders import coins, race


def curve_of(launch, bandit, sweep, **settings):
    study = Study.of(race(bandit, "lucb", **settings))
    user = launch(replace(study, sweeps=(sweep,), plot=PlotOptions("sweep-stop-round", "interval")))
    user.settle()
    findings = user.window.session.experiment.findings()
    return sweep_plots(findings, Theme())[0].curves[0], findings.trends[0]


@pytest.mark.slow
def test_a_curve_that_ends_early_says_which_value_its_label_is_for(launch):
    """Two arms that pay 1 and 0 part at the first n with 2·ln(8n²/δ) ≤ n, which is 23."""
    sweep = Sweep("bandit.arms", (2, 6))
    curve, _ = curve_of(launch, coins(1, 0, 0, 0, 0, 0), sweep, rounds=60, runs=2)
    assert (curve.names, curve.y.tolist()) == (("LUCB (at 2)",), [46])


@pytest.mark.slow
def test_one_stopped_run_has_no_interval(launch):
    sweep = Sweep("rounds", tuple(range(50, 200, 10)))
    curve, trend = curve_of(launch, coins(0.9, 0.1), sweep, rounds=200, runs=3)
    stopped = (3 * trend.stopped.mean).round()
    assert 1 in stopped
    assert curve.band[0].tolist() == trend.values[stopped > 1].tolist()


def sweep_from_settings(launch, value):
    user = launch(race(coins(0.2, 0.7), "ab-test", "epsilon-greedy", rounds=60, runs=2))
    user.press("Ctrl+2", "S")
    assert user.window.session.experiment.findings().show == "stop-round"
    user.click("Sweep a value")
    user.choose(value)
    return user


@pytest.mark.slow
@pytest.mark.parametrize(("value", "plot"), [("ε (epsilon)", "regret"), ("rounds", "stop-round")])
def test_a_new_sweep_opens_on_a_plot_that_shows_what_is_swept(launch, value, plot):
    user = sweep_from_settings(launch, value)
    assert user.window.session.experiment.findings().show == f"sweep-{plot}"


@pytest.mark.slow
def test_a_sweep_that_cannot_start_says_why(launch):
    message = sweep_from_settings(launch, "arms").message
    assert message == "Too few values fit for a sweep. bandit.arms = 8: the bandit lists only 2"
