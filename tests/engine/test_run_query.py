"""A search for a run plays until its answer is final, however it is cut into tasks."""

import numpy as np
import pytest
from scipy.stats import binom

from banditorium.engine.replay.run_query import Search, advance, queries

from .builders import coins, finish, paper_case, race, solo, start


def search(scenario, query, runs, seconds=0.25):
    state = Search.of(runs)
    while not state.result:
        state = advance(scenario, query, state, seconds)
    return state.result


def test_a_late_commitment_is_found_as_often_as_it_happens():
    scenario = solo(coins(0.5, 0.502), "explore-then-commit", 10**6)
    (query,) = queries(scenario)
    each = scenario.parameters(scenario.players[0])["pulls"]
    scores = np.arange(each + 1)
    beaten = binom.cdf(scores - 1, each, 0.502) + binom.pmf(scores, each, 0.502) / 2
    probability = binom.pmf(scores, each, 0.5) @ beaten
    found = search(scenario, query, range(512))
    assert probability == pytest.approx(0.36, abs=0.01)
    assert found.happened.mean() == pytest.approx(probability, abs=0.07)
    assert (found.round == 2 * each + 1).all()


@pytest.mark.parametrize(("rounds", "never"), [(9, True), (10, True), (11, False)])
def test_a_run_too_short_to_commit_needs_no_search(rounds, never):
    (query,) = queries(solo(coins(0.4, 0.6), "explore-then-commit", rounds, pulls=5))
    assert ("never commits: exploring takes 10 rounds" in query.impossible) == never


def test_a_long_run_is_judged_at_its_last_round():
    scenario = solo(coins(0.5, 0.502), "epsilon-greedy", 21_001)
    (query,) = queries(scenario)
    found, simulation = search(scenario, query, range(64)), finish(scenario, range(64))
    assert (found.happened == (simulation.log.pulls[0] > 10_500)).all()
    assert (found.extent == simulation.log.regret).all()


def test_every_search_but_a_commitment_covers_the_whole_run():
    scenario = race(paper_case(2), rounds=10**7)
    short = [query.words for query in queries(scenario) if query.rounds < 10**7]
    assert short == ["Explore-then-commit commits to the wrong arm"]


def test_pausing_after_every_round_changes_no_finding():
    scenario = race(paper_case(2), rounds=60)
    for query in queries(scenario):
        whole, cut = (search(scenario, query, range(64, 128), seconds) for seconds in (60, 0))
        np.testing.assert_array_equal(whole, cut)


def test_ruling_out_and_losing_match_a_plain_replay():
    scenario = race(paper_case(2), "c-ucb", "ucb1", rounds=100)
    ruled_out, loses, _ = (search(scenario, q, range(256), 0) for q in queries(scenario))
    simulation, out = start(scenario, range(256)), []
    for _ in range(100):
        arm = simulation.choose()
        out.append(~simulation.policy.candidates[2])
        simulation.play(arm)
    assert ruled_out.happened.any()
    assert (ruled_out.happened == (np.sum(out, axis=0) > 10)).all()
    extra = simulation.log.pulls - finish(scenario, range(256), player=1).log.pulls
    assert (loses.happened == (36 * extra[0] + 34 * extra[1] > 0)).all()
