"""Policies that name an arm, on the Stage, in the Experiment and in Settings."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from banditorium.engine.experiment import run
from banditorium.engine.io.reading.scenario import parse_study
from banditorium.engine.policies import KINDS
from banditorium.engine.replay import run_query
from banditorium.engine.simulation.scenario import Player
from tests.endurance import freshness
from tests.engine.builders import STOPPING_KINDS, coins, finish, race, solo, table
from tests.odd_bandits import ODD_BANDITS

from .test_layout import faults

APART = table([[3, 5, 4], [0, 2, 3], [1, 0, 2]])
PEEKING = replace(solo(coins(0.45, 0.55), "ab-test", 60, looks=10, alpha=0.2), runs=40)


@pytest.mark.parametrize("kind", ["lucb", "c-lucb"])
@pytest.mark.quick_every(2)
def test_the_next_event_is_the_stop(launch, kind):
    scenario = solo(APART, kind, 300)
    user, stop_round = launch(scenario), finish(scenario).log.stop_round[0]
    user.go_to(300)
    user.go_to(stop_round)
    assert "overlap " in user.prose(user.screen.evidence)
    assert "Named" not in user.everything()
    user.press("]")
    assert user.round == stop_round + 1
    assert "Arm 1 is named" in user.message
    assert "gap " in user.prose(user.screen.evidence)
    assert "Named the best" in user.prose(user.screen.machines)
    assert f"after round {stop_round}" in user.prose(user.screen.timeline)


def test_each_look_is_an_event_even_in_the_last_round(launch):
    user = launch(solo(coins(0, 1), "ab-test", 4, looks=2))
    user.go_to(4)
    user.press("[")
    assert (user.round, user.message) == (2, "Round 2. No winner at look 1 of 2: too few pulls.")
    user.press("]")
    assert user.round == 4
    assert "Arm 2 is named at look 2 of 2" in user.message
    assert "Named the best" in user.prose(user.screen.machines)


def test_the_table_counts_runs_that_never_stop_and_opens_a_wrong_one(launch):
    user, stops = launch(PEEKING), run(PEEKING).policies[0].stops
    user.press("X")
    assert f"({stops.never} never)" in user.prose(user.experiment.table)
    histogram = user.experiment.figure.distributions[0]
    assert {"not stopped", str(stops.never)} <= set(user.read(histogram))
    user.press("5")
    wrong = stops.is_wrong.argmax()
    assert (user.stage.run, user.round) == (wrong + 1, min(stops.rounds[wrong] + 1, 60))
    assert "Pull Arm 1, the one named" in user.prose()
    user.press("X")
    user.settle()
    row, _ = histogram.rows[0]
    user.click_at(histogram, QPointF(histogram.width() - 5, row.center().y()))
    assert (stops.rounds[user.stage.run - 1], user.round) == (0, 60)


@pytest.mark.slow
def test_plots_of_stops_are_offered_only_if_a_policy_can_stop(launch):
    user = launch(race(APART, "ucb1", rounds=100, runs=8))
    user.press("X", "S")
    user.settle()
    assert "stop-round" not in user.experiment.findings.plots
    user.press("5")
    assert "names no arm" in user.message
    user.click("Add a policy")
    offered = [action.text() for action in QApplication.activePopupWidget().findChildren(QAction)]
    assert "LUCB" in offered
    assert "A/B test" not in offered
    user.choose("Explore or exploit?", "Explore-then-commit")
    user.settle()
    assert {"stop-round", "stopped", "wrong"} <= set(user.experiment.findings.plots)


@pytest.mark.slow
def test_an_edit_that_a_policy_cannot_play_is_refused(launch):
    user = launch(PEEKING)
    user.press("S")
    user.type_into("Rounds", "19")
    assert "needs 20 rounds for 10 looks" in user.message
    user.type_into("Number of arms", "3")
    assert "compares two arms" in user.message
    assert (user.stage.scenario.rounds, user.stage.scenario.bandit.problem.arms) == (60, 2)


def test_a_false_winner_is_found():
    scenario = replace(PEEKING, bandit=coins(0.5, 0.5))
    (query,) = run_query.queries(scenario)
    found = run_query.advance(scenario, query, run_query.Search.of(range(40)), seconds=60).result
    assert np.array_equal(found.happened, run(scenario).policies[0].stops.rounds > 0)


def every_step(user, rounds):
    for t in rounds:
        for racer in user.stage.policies:
            user.stage.view(racer)
            for steps_left in range(4):
                user.stage.jump(t, steps_left)
                yield from (f"{racer.name}, round {t}: {fault}" for fault in faults(user))
        user.press("T")


def with_stopping_policies(scenario):
    players = (Player(KINDS[kind]) for kind in STOPPING_KINDS)
    return replace(scenario, players=tuple(p for p in players if not scenario.why_unfit(p)))


@pytest.mark.slow
@pytest.mark.parametrize(("arms", "presenting"), [(2, True), (5, True), (12, False), (50, False)])
def test_nothing_clips_or_overlaps(launch, arms, presenting):
    rewards = np.random.default_rng(arms).integers(0, 4, (arms, 6))
    rewards[1] += 3
    user = launch(with_stopping_policies(race(table(rewards), "ucb1", rounds=1200)), (1024, 768))
    user.window.appearance.set_presenting(presenting)
    assert not (found := sorted(set(every_step(user, (1, 61, 1200))))), "\n".join(found)


@pytest.mark.slow
@pytest.mark.parametrize("name", [*ODD_BANDITS][::9])
def test_odd_bandits_are_drawn_whole(launch, name):
    scenario = with_stopping_policies(parse_study(ODD_BANDITS[name]).panels[0])
    if not scenario.players:
        assert scenario.bandit.problem.arms == 1
        return
    user = launch(scenario, (1024, 768))
    found = set(every_step(user, (scenario.rounds,)))
    user.press("X")
    for _ in range(3):
        found.update(faults(user))
        user.press("Right")
    assert not found, "\n".join(sorted(found))


def test_the_random_users_check_reads_the_table_of_stops(launch, monkeypatch):
    user = launch(race(coins(0.1, 0.9), "lucb", "ucb1", rounds=200, runs=5))
    user.press("Ctrl+2")
    user.settle()
    assert user.experiment.findings.is_about_stops
    assert freshness.check(user.window) == "an experiment"
    monkeypatch.setattr(freshness, "stop_texts", lambda stops: ("7 of 9",) * 3)
    with pytest.raises(AssertionError):
        freshness.check(user.window)


def test_the_histogram_gives_the_count_of_its_highest_bar(launch):
    """Explore-then-commit stops in the same round of every run."""
    user = launch(race(coins(0.4, 0.6), "explore-then-commit", rounds=200, runs=37))
    user.press("X")
    user.click("Stop round")
    assert "37 runs" in user.read(user.experiment.figure.distributions[0])


@pytest.mark.quick_every(2)
@pytest.mark.parametrize("ems", [24, 17])
def test_a_narrow_table_keeps_the_column_that_is_plotted(launch, ems):
    scenario = race(coins(0.4, 0.5), "explore-then-commit", "ucb1", rounds=250, runs=7)
    user = launch(scenario, (800, 800))
    user.press("X", "S")
    user.experiment.table.setFixedWidth(user.experiment.theme.px(ems))
    for plot, kept, dropped in (
        ("wrong", "wrong", "stop round"),
        ("stop-round", "stop round", "wrong"),
    ):
        user.experiment.experiment.set_options(show=plot)
        user.settle()
        words = user.prose(user.experiment.table)
        assert kept in words
        assert dropped not in words
