from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLineEdit, QScrollArea

from banditorium.engine.bandits import Bernoulli
from banditorium.engine.core.fields import Choice, Number
from banditorium.engine.experiment import run
from banditorium.engine.policies import KINDS
from banditorium.engine.replay.recording import Recording
from banditorium.engine.study.study import Study
from banditorium.engine.sweep import Sweep
from banditorium.gui.models import rough_results
from banditorium.gui.models.screen_key import ScreenKey
from banditorium.gui.models.steps import for_parameter
from banditorium.gui.screens.experiment.captions import heading
from tests.engine.builders import coins, race
from tests.gui.hand import Hand
from tests.gui.test_own_policy import load
from tests.gui.test_settings import EPSILON

COINS = Bernoulli(("A", "B", "C"), np.array([0.3, 0.5, 0.7]))
RACE = race(COINS, "epsilon-greedy", "ucb1", rounds=150, runs=60)


def with_epsilon(value, **settings):
    greedy, other = RACE.players
    return replace(RACE, players=(replace(greedy, given={"epsilon": value}), other), **settings)


def regrets(scenario):
    return [policy.regret.mean.tolist() for policy in run(scenario).policies]


def lines(curves):
    return [curve.y.tolist() for curve in curves]


def plot(user):
    return user.experiment.figure.views[0].plot


@pytest.fixture
def patient(monkeypatch):
    """However busy the machine is, the rough curves are waited for until they are whole."""
    monkeypatch.setattr(rough_results, "PATIENCE_SECONDS", 1000)
    monkeypatch.setattr(rough_results, "SECONDS_A_VALUE", 1000)


@pytest.fixture
def restless(monkeypatch, patient):
    """The hand never counts as resting."""
    monkeypatch.setattr(rough_results, "REST_SECONDS", 1000)


def in_experiment(launch, shown=RACE):
    user = launch(shown, size=(1280, 720))
    user.press("S")
    user.window.screens.switch(ScreenKey.EXPERIMENT)
    user.settle()
    return user


def on_stage(launch, t=60):
    user = launch(RACE, size=(911, 512))
    user.press("S")
    user.stage.jump(t)
    user.settle()
    return user


def wait_for(user, start):
    user.qtbot.waitUntil(lambda: heading(user.experiment.findings).startswith(start))


@pytest.mark.slow
def test_curves_are_rough_and_say_so_and_then_are_the_engines_own(launch, restless):
    user = in_experiment(launch)
    before, top = lines(plot(user).curves), plot(user).y_range[1]
    hand = Hand(user, EPSILON).grab()
    hand.move_and_wait(0.8, 0.05)
    wait_for(user, "ε = 0.05, first 20 runs of ε-greedy. ")
    rough, untouched = lines(plot(user).curves)
    assert rough == pytest.approx(regrets(with_epsilon(0.05, runs=20))[0], rel=1e-12)
    assert untouched == before[1]
    assert lines(plot(user).earlier) == before[:1]
    assert plot(user).y_range[1] >= top
    assert "ε-greedy (20 runs)" in user.experiment.table.describe()
    experiment = user.window.session.experiment
    assert experiment.findings().results == (None,)  # what CSV files and lessons are given
    hand.release()
    user.settle()
    assert lines(plot(user).curves) == regrets(with_epsilon(0.05))
    assert heading(user.experiment.findings).endswith("60 runs (faint: ε = 0.1)")
    assert experiment.job.experiment.total_pulls == 150 * 60  # UCB1 was not played again
    user.type_into("Seed", "2")
    assert not plot(user).earlier


@pytest.mark.slow
def test_a_faint_curve_that_was_still_rough_says_so(launch, restless):
    user = in_experiment(launch)
    hand = Hand(user, EPSILON).grab()
    hand.move_and_wait(0.3)
    wait_for(user, "ε = 0.3, first 20 runs")
    hand.release()
    hand.drag(0.5)  # before all the runs of 0.3 have been played
    user.settle()
    (faint,) = lines(plot(user).earlier)
    assert faint == pytest.approx(regrets(with_epsilon(0.3, runs=20))[0], rel=1e-12)
    words = heading(user.experiment.findings)
    assert words.endswith("60 runs (faint: ε = 0.3, first 20 runs of ε-greedy)")


@pytest.fixture
def busy(monkeypatch):
    """No rough curves come until the test undoes this."""
    with monkeypatch.context() as patch:
        patch.setattr(rough_results.RoughResults, "poll", lambda self, may_grow: None)
        yield patch


@pytest.mark.slow
def test_quick_steps_keep_the_faint_curve(launch, patient, busy):
    user = in_experiment(launch)
    before = lines(plot(user).curves)
    user.find(QLineEdit, EPSILON).setFocus()
    user.press("Up", "Up", "Up")
    busy.undo()
    user.settle()
    assert lines(plot(user).curves) == regrets(with_epsilon(0.2))
    assert lines(plot(user).earlier) == before[:1]
    assert heading(user.experiment.findings).endswith("60 runs (faint: ε = 0.1)")


@pytest.mark.slow
def test_stop_stops_while_only_rough_curves_are_played(launch, patient, busy):
    user = in_experiment(launch)
    hand = Hand(user, "Rounds").grab()
    hand.move_and_wait(100_000)
    hand.release()
    user.click("Stop")
    assert user.window.session.experiment.job.stopped


@pytest.mark.slow
def test_a_faint_curve_ends_with_the_axis(launch, patient):
    user = in_experiment(launch)
    Hand(user, "Rounds").drag(40)
    user.settle()
    assert lines(plot(user).earlier) == []  # the first 40 rounds are as they were
    Hand(user, "Rounds").drag(100)
    user.settle()
    assert lines(plot(user).earlier) == regrets(replace(RACE, rounds=40))


@pytest.mark.slow
def test_a_resting_hand_sharpens_and_a_seen_value_is_back_in_the_same_frame(launch, patient):
    user = in_experiment(launch)
    hand = Hand(user, EPSILON).grab()
    for value in (0.3, 0.5):
        hand.move_and_wait(value)
        wait_for(user, f"ε = {value}. Mean")
    hand.release()
    user.settle()
    hand.grab().move(0.3)
    assert lines(plot(user).curves) == regrets(with_epsilon(0.3))
    hand.release()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "key", "values"),
    [
        ("Seed", "seed", (5, 9, 3)),
        ("Rounds", "rounds", (300, 20, 80)),
        ("Runs to average", "runs", (100, 3, 40)),
    ],
)
def test_every_frame_shows_the_results_that_it_names(launch, patient, name, key, values):
    user, shown = in_experiment(launch), {}
    user.experiment.timer.timeout.connect(
        lambda: shown.update({heading(user.experiment.findings): plot(user)})
    )
    hand = Hand(user, name).grab()
    for value in values:
        hand.move_and_wait(value)
        wait_for(user, f"{name.split()[0]} = {value}. ")
    hand.release()
    user.settle()
    assert lines(plot(user).curves) == regrets(replace(RACE, **{key: values[-1]}))
    assert len(shown) >= len(values)
    for words, drawn in shown.items():
        lead = words.partition(". ")[0].split()
        named = replace(RACE, **{key: int(lead[2].strip(",")) if "=" in lead else values[-1]})
        named = replace(named, runs=20) if "first" in lead else named
        assert np.allclose(lines(drawn.curves), regrets(named), rtol=1e-12, atol=0), words


@pytest.mark.slow
def test_without_rough_curves_in_time_the_whole_experiment_is_played(launch, monkeypatch):
    monkeypatch.setattr(rough_results, "PATIENCE_SECONDS", -1)
    user = in_experiment(launch)
    Hand(user, EPSILON).drag(0.4)
    user.settle()
    assert lines(plot(user).curves) == regrets(with_epsilon(0.4))


@pytest.mark.slow
def test_a_sweep_follows(launch, patient):
    study = Study.of(RACE).swept((Sweep("epsilon", (0.1, 0.4)),))
    user = in_experiment(launch, study)
    user.window.session.experiment.show_sweep()
    Hand(user, "Seed").drag(4)
    user.settle()
    wanted = [regrets(with_epsilon(value, seed=4))[0][-1] for value in (0.1, 0.4)]
    assert lines(plot(user).curves)[0] == pytest.approx(wanted, rel=1e-12)


@pytest.mark.slow
def test_an_unswept_policy_leaves_its_faint_line_in_a_sweep(launch, patient):
    user = in_experiment(launch, Study.of(RACE).swept((Sweep("c", (0.5, 1)),)))
    user.window.session.experiment.show_sweep()
    Hand(user, EPSILON).drag(0.4)
    user.settle()
    assert lines(plot(user).earlier) == [pytest.approx([regrets(RACE)[0][-1]] * 2, rel=1e-12)]


@pytest.mark.slow
def test_the_stage_stays_on_its_round_and_plays_only_the_changed_policy(launch):
    user = on_stage(launch)
    first, other = user.stage.race.recordings
    before = lines(user.screen.regret.plot.plot.curves)
    hand = Hand(user, EPSILON).grab()
    hand.move_and_wait(0.8)
    seen = user.stage.race.recordings[0]
    hand.move_and_wait(0.02, 0.8)
    hand.release()
    assert user.round == 60
    assert user.stage.race.recordings == [seen, other]
    fresh = Recording(with_epsilon(0.8), with_epsilon(0.8).players[0])
    fresh.complete(60)
    assert seen.arms[:60].tolist() == fresh.arms[:60].tolist() != first.arms[:60].tolist()
    drawn = user.screen.regret.plot.plot
    assert drawn.curves[0].y[-1] == fresh.regret(np.array([60]), False)[0]
    assert lines(drawn.earlier) == before[:1]


@pytest.mark.slow
def test_escape_goes_back_even_to_a_what_if_and_other_keys_wait(launch):
    user = on_stage(launch)
    user.stage.what_if_pulled(0)
    study, what_if = user.window.session.study, user.stage.race
    hand = Hand(user, "Seed").grab()
    hand.move_and_wait(7)
    assert user.round == 60
    user.press("S", "Esc")
    hand.move(9)
    hand.release()
    assert user.window.session.study is study
    assert (user.stage.race, user.round, hand.field.text()) == (what_if, 60, "1")
    assert user.window.settings.isVisible()


@pytest.mark.slow
def test_a_drag_of_the_arms_is_one_edit_and_keeps_their_chances(launch):
    user = on_stage(launch)
    user.click("Reveal and edit")
    editor = user.window.session.editor
    Hand(user, "B wins").drag(0.6, 0.9, 0.8)
    assert (user.stage.truth.means.tolist(), len(editor.past)) == ([0.3, 0.8, 0.7], 1)
    Hand(user, "Number of arms").drag(2, 20, 4)
    assert (user.stage.truth.means[:3].tolist(), len(editor.past)) == ([0.3, 0.8, 0.7], 2)
    assert editor.bandit.problem.arms == 4


@pytest.mark.slow
def test_arrow_keys_step_from_a_typed_value(launch):
    user = on_stage(launch)
    user.type_into(EPSILON, "0.13")
    field = user.find(QLineEdit, EPSILON)
    field.setFocus()
    user.press("Up", "Up", "Down")
    assert field.text() == "0.15"
    assert field.hasFocus()
    assert user.stage.scenario == with_epsilon(0.15)


@pytest.mark.slow
def test_a_value_that_does_not_fit_is_refused_and_the_last_one_stays(launch):
    two = Bernoulli(("A", "B"), np.array([0.3, 0.5]))
    user = launch(race(two, "bayes-optimal", rounds=20))
    user.press("S")
    hand = Hand(user, "Rounds").grab()
    hand.move_and_wait(30)
    hand.move(1000)
    hand.release()
    assert "100" in user.message
    assert user.stage.scenario.rounds == user.window.session.study.panels[0].rounds == 30
    assert hand.slider.value == 30


@pytest.mark.parametrize("policy", KINDS.values())
def test_every_parameter_has_round_steps_within_its_limits(policy):
    for parameter in policy.parameters:
        field = parameter.field.number if isinstance(parameter.field, Choice) else parameter.field
        if isinstance(field, Number):
            default = parameter.default(COINS.problem, 1000)
            usual = None if isinstance(default, str | tuple) else default
            steps = for_parameter(field, usual, 1.0)
            assert 10 < len(steps) < 80
            assert [*map(field.check, steps)] == sorted(set(steps))
            assert all(value == float(f"{value:.5g}") for value in steps)
            assert usual is None or steps[0] <= usual <= steps[-1]


@pytest.mark.slow
def test_a_long_run_grows_beside_whole_curves_and_says_how_far_it_is(launch, restless, monkeypatch):
    monkeypatch.setattr(rough_results, "SECONDS_A_VALUE", 0)
    user, frames = in_experiment(launch, replace(RACE, rounds=6000)), []
    screen, before = user.experiment, lines(plot(user).curves)
    screen.timer.timeout.connect(
        lambda: frames.append((heading(screen.findings), plot(user), screen.table.describe()))
    )
    hand = Hand(user, EPSILON).grab()
    hand.move_and_wait(0.001)  # further than it has played ahead
    user.qtbot.waitUntil(lambda: user.window.session.experiment._rough.is_current)
    hand.release()
    wanted = run(with_epsilon(0.001, rounds=6000, runs=20))
    growing = [frame for frame in frames if "(so far)" in frame[0]]
    assert growing
    for words, drawn, table in growing:
        rough, untouched = drawn.curves
        count = len(rough.y)
        assert words.startswith("ε = 0.001, first 20 runs of ε-greedy. ")
        assert rough.x.tolist() == wanted.rounds[:count].tolist() != wanted.rounds.tolist()
        assert rough.y.tolist() == wanted.policies[0].regret.mean[:count].tolist()
        assert (untouched.y.tolist(), lines(drawn.earlier)) == (before[1], before[:1])
        assert f"at round {int(rough.x[-1]):,}" in table
        assert "minus" not in table


@pytest.mark.slow
def test_a_histogram_never_mixes_rounds(launch, restless, monkeypatch):
    monkeypatch.setattr(rough_results, "SECONDS_A_VALUE", 0)
    user, reached = in_experiment(launch, replace(RACE, rounds=3000)), set()
    user.window.session.experiment.set_options(show="distribution")
    user.experiment.timer.timeout.connect(
        lambda: reached.add(user.experiment.findings.results[0].reached)
    )
    hand = Hand(user, "Seed").grab()
    hand.move_and_wait(30)
    wait_for(user, "Seed = 30, first 20 runs")
    hand.release()
    assert reached == {3000}


@pytest.mark.slow
def test_chances_that_were_played_ahead_have_their_own_curves(launch, restless):
    user = in_experiment(launch)
    user.click("Reveal and edit")
    hand = Hand(user, "B wins").grab()
    for chance in (0.51, 0.53, 0.9):
        hand.move_and_wait(chance)
        wait_for(user, f"B = {chance}, first 20 runs. ")
        bandit = Bernoulli(("A", "B", "C"), np.array([0.3, chance, 0.7]))
        assert lines(plot(user).curves) == regrets(replace(RACE, bandit=bandit, runs=20))
    hand.release()


@pytest.mark.slow
def test_a_prior_for_all_arms_has_two_sliders(launch):
    user = launch(race(COINS, "thompson", rounds=50))
    user.press("S")
    for name, value in (("a", 20), ("b", 0.5)):
        hand = Hand(user, f"the prior’s {name}").grab()
        hand.move(value)
        hand.release()
    assert user.stage.scenario.players[0].given == {"prior": (20, 0.5)}
    user.type_into("prior: a, b for all arms, or a, b; a, b; … for each", "1, 2; 3, 4; 5, 6")
    assert not hand.slider.isVisible()


@pytest.mark.slow
@pytest.mark.parametrize(("arms", "height"), [(2, 1080), (12, 720)])
def test_the_sidebar_holds_still_while_the_arms_are_dragged(launch, arms, height):
    bandit = coins(*np.linspace(0.1, 0.9, arms))
    bandit.unit = "clicks"
    study = Study.of(race(bandit, "ucb1", rounds=20))
    user = launch(study.swept((Sweep(f"bandit.means.{arms}", (0.1, 0.4)),)), size=(1280, height))
    user.press("S")
    user.click("Reveal and edit")
    user.settle()
    bar = user.window.settings.findChild(QScrollArea).verticalScrollBar()
    bar.setValue(bar.maximum())
    hand, places = Hand(user, "Number of arms").grab(), set()
    for count in (arms, 3, 12, 50, 2, 5):
        hand.move_and_wait(count)
        user.qtbot.wait(20)
        places.add((hand.slider.mapTo(user.window, QPoint()).y(), hand.slider.width()))
    hand.release()
    assert len(places) == 1
    assert user.stage.scenario.bandit.unit == "clicks"


@pytest.mark.slow
def test_the_policy_in_view_stays_when_another_is_dragged_to_its_value(launch):
    players = (*with_epsilon(0.1).players[:1], *with_epsilon(0.3).players[:1])
    user = launch(replace(RACE, players=players))
    user.press("S")
    user.stage.view(user.stage.policies[1])
    Hand(user, EPSILON).drag(0.3)
    assert user.stage.racer.index == 1


@pytest.mark.slow
def test_a_seed_that_splits_ratings_anew_is_taken_on_release(launch):
    user = launch("film-ratings")
    user.press("S")
    seed, hand = user.stage.scenario.seed, Hand(user, "Seed").grab()
    hand.move_and_wait(20)
    user.press("Esc")
    hand.release()
    assert hand.field.text() == str(seed)
    hand.grab().move_and_wait(10, 12)
    assert user.stage.scenario.seed == seed
    hand.release()
    user.qtbot.waitUntil(lambda: user.stage.scenario.seed == 12)


@pytest.mark.slow
def test_a_students_parameter_is_dragged_in_whole_numbers(launch, patient, tmp_path):
    user = on_stage(launch)
    load(
        user,
        tmp_path / "mine.py",
        "def choose(t, pulls, wait=10):\n    return 0 if t <= wait else 2\n",
    )
    hand = Hand(user, "wait: Your parameter")
    hand.drag(15, 30)
    assert user.round == 60
    assert user.screen.frame.stats.pulls.tolist() == [30, 0, 30]
    user.window.screens.switch(ScreenKey.EXPERIMENT)
    assert all(value % 1 == 0 for value in hand.slider.steps)
    hand.drag(20, 50)
    user.settle()
    assert plot(user).curves[2].y[-1] == pytest.approx(50 * (0.7 - 0.3))
