"""Bounds, formulas and Gaussian arms in the commands and against the theory."""

import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from banditorium.engine import library
from banditorium.engine.core.random_source import RandomSource
from banditorium.engine.theory import Kind, theory_of

from .builders import finish, gaussian, pulled_arms, race, solo, start, story

pytestmark = pytest.mark.usefixtures("formulas_built_once")
MODELS = list(library.built_in("models"))
GAUSSIAN = '[bandit]\nkind = "gaussian"\n'
DRAWN = GAUSSIAN + 'arms = 3\ndraw = "per-run"\n'


@pytest.mark.parametrize("name", [*MODELS, "drawn"])
def test_a_trace_is_that_run_of_the_experiment(cli, write, name):
    words = (write(DRAWN) if name == "drawn" else name, "--rounds", 40)
    traced = [cli.json("trace", *words, "--run", run)["policies"][0] for run in (1, 2)]
    averaged = cli.json("run", *words, "--runs", 2, "--jobs", 1)["policies"][0]
    for key in ("regret", "realised_regret"):
        assert averaged[key] == pytest.approx((traced[0][key] + traced[1][key]) / 2)


@pytest.mark.parametrize("name", ["noisy-harvest", "sun-and-wind", "ad-selection"])
def test_the_ceilings_that_a_trace_prints_are_true(name):
    scenario = replace(library.load(name), rounds=60)
    names, claims = scenario.bandit.problem.names, 0
    for report in story(scenario):
        for arm, paid in zip(names, report.payouts, strict=True):
            if found := re.search(rf"{re.escape(arm)} ≤ (\d+\.?\d*)", report.steps[-1].text):
                assert round(paid, len(found[1].rstrip(".").partition(".")[2])) <= float(found[1])
                claims += 1
        assert (report.pseudo_rewards >= report.payouts).all()
    assert claims == 120


def test_outcomes_dictate_the_states_of_a_bounded_table(cli):
    bandit, states = library.load("noisy-harvest").bandit, [4, 1, 3, 2] * 5
    trace = cli.json("trace", "noisy-harvest", "--outcomes", ",".join(map(str, states)))
    for policy in trace["policies"]:
        cells = np.array(policy["arms"]) - 1, np.array(states) - 1
        assert (bandit.lower[cells] < policy["rewards"]).all()
        assert (policy["rewards"] < bandit.upper[cells]).all()
    assert "only a table" in cli.refusal("trace", "pricing", "--outcomes", "1")


@pytest.mark.parametrize("ties", ["random", "first"])
@pytest.mark.parametrize("name", ["gaussian", "independent-vector"])
def test_c_ucb_is_ucb1_where_arms_say_nothing_of_each_other(name, ties):
    bandit = gaussian(means=[0, 1, 9], sd=3) if name == "gaussian" else library.load(name).bandit
    simulations = (start(solo(bandit, kind, ties=ties), range(50)) for kind in ("c-ucb", "ucb1"))
    assert np.array_equal(*(pulled_arms(simulation, 300) for simulation in simulations))


def test_gaussian_pseudo_rewards_are_unbounded(cli, write):
    path = write(GAUSSIAN + "means = [1, 2.5]\nsd = 3")
    truth = cli.json("analyze", path)
    assert (truth["pseudo_gaps"], truth["pseudo_rewards"]) == ([None, 0], [None, 2.5])
    assert truth["competitive"] == [1]
    assert "B = 6." in cli.output("analyze", path)
    assert "sets no limit on the others" in cli.output("trace", path, "--rounds", 1)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_gaussian_rewards_are_normal(offset):
    bandit = gaussian(means=[offset - 1, offset + 2], sd=0.5)
    paid = bandit.payouts(bandit.outcomes(RandomSource(1, range(5000)))[1]) - offset
    for rewards, mean in zip(paid, (-1, 2), strict=True):
        assert stats.kstest(rewards, stats.norm(mean, 0.5).cdf).pvalue > 0.001


def test_means_are_drawn_once_or_for_each_run(cli, write):
    each, once = (
        gaussian(arms=2, draw=draw).means(RandomSource(1, range(2000)))
        for draw in ("per-run", "once")
    )
    assert stats.kstest(each.ravel(), stats.norm.cdf).pvalue > 0.001
    assert (once == each[:, :1]).all()
    seventeenth = gaussian(arms=3, draw="per-run").means(RandomSource(1, range(20)))[:, 16]
    assert cli.json("analyze", write(DRAWN), "--run", 17)["means"] == pytest.approx(seventeenth)


@pytest.mark.parametrize("name", ["gaussian", "noisy-harvest", "pricing"])
def test_theory_curves_hold(name):
    bandit = gaussian(means=[0, 1, 2]) if name == "gaussian" else library.load(name).bandit
    scenario, checked = race(bandit, rounds=300), set()
    for curve in theory_of(scenario, np.array([300])).predictions:
        if curve.kind is Kind.GUIDE:
            continue
        regret = finish(scenario, range(64), curve.player).log.regret
        if curve.kind is Kind.EXACT:
            assert abs(regret.mean() - curve.values[0]) < 4 * stats.sem(regret)
        elif curve.kind is Kind.LOWER_BOUND:
            assert regret.mean() + 4 * stats.sem(regret) > curve.values[0]
        else:
            assert regret.mean() < curve.values[0] < np.inf
        checked.add(scenario.players[curve.player].policy.kind)
    assert checked >= {"random", "explore-then-commit", "successive-elimination", "ucb1"}
