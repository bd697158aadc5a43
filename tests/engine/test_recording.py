import numpy as np
import pytest

from banditorium.engine.errors import InputError
from banditorium.engine.explain import explainer_of
from banditorium.engine.policies.human import Human
from banditorium.engine.replay import recording as recording_module
from banditorium.engine.replay.flag_counter import WORD, FlagCounter
from banditorium.engine.replay.recording import Recording, require_room_to_record
from banditorium.engine.simulation.scenario import Player, Scenario
from banditorium.engine.simulation.script import Script

from .builders import PAPER_REWARDS, drawn_coins, paper_case, solo, story


@pytest.mark.parametrize("rounds", [1, 63, 64, 65, 128, 1000])
def test_a_flag_counter_is_a_cumulative_sum_at_every_stage_of_writing(rounds):
    rng = np.random.default_rng(rounds)
    flags = rng.random((rounds, 4)) < [0, 0.3, 0.9, 1]
    sums = np.vstack([np.zeros(4), flags.cumsum(axis=0)]).T
    counter, done = FlagCounter(4, rounds), 0
    while done < rounds:
        count = min(int(rng.integers(1, 80)), WORD - done % WORD, rounds - done)
        counter.write(done, flags[done : done + count])
        done += count
        assert np.array_equal(counter.upto(np.arange(done + 1)), sums[:, : done + 1])


def test_only_recorded_rounds_can_be_shown():
    scenario = solo(paper_case(2), "c-ucb", rounds=64)
    recording = Recording(scenario, scenario.players[0])
    recording.extend(10)
    for t in (0, 11):
        with pytest.raises(IndexError):
            recording.report(t)
    recording.complete(1000)
    recording.extend()
    assert recording.length == recording.report(64).round == 64


def test_sparse_checkpoints_show_the_same_rounds(monkeypatch):
    monkeypatch.setattr(recording_module, "_CHECKPOINT_BUDGET_BYTES", 5000)
    scenario = solo(paper_case(2), "c-ucb", rounds=400)
    recording, reports = Recording(scenario, scenario.players[0]), story(scenario)
    recording.complete(400)
    for t in (400, 65, 193, 192, 129, 385, 1):
        assert repr(recording.report(t)) == repr(reports[t - 1])


def test_a_persons_pulls_are_recorded_and_told():
    scenario = Scenario("Test", paper_case(2), (Player(Human),), rounds=4)
    arms, states = [2, 0, 0, 1], [0, 4, 1, 3]
    recording = Recording(
        scenario,
        scenario.players[0],
        script=Script.of_states(scenario.bandit, scenario.random_source(), states),
    )
    for arm in arms:
        recording.extend(1, given_arm=arm)
    for t in (4, 1, 3, 2):
        report, arm = recording.report(t), arms[t - 1]
        assert (report.arm, report.reward) == (arm, PAPER_REWARDS[arm][states[t - 1]])
        assert len(report.steps) == len(explainer_of(Human).outline)
    stats = recording.report(4).after
    assert stats.means.tolist() == [4, 4, 3]
    assert stats.pseudo_means.tolist() == [[4, 4, 3.5], [6, 4, 5], [1, 2, 3]]
    assert recording.regret(np.array([4])) == pytest.approx([0.36 + 0.36 + 0.34])


def test_a_recording_that_would_not_fit_is_refused_beforehand():
    one = solo(drawn_coins(100, per_run=False), "ucb1", rounds=10_000_000)
    require_room_to_record(one)
    with pytest.raises(InputError, match="past the limit of 2 GB"):
        require_room_to_record(Scenario("Test", one.bandit, one.players * 4, one.rounds))
