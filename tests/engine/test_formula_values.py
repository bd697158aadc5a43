"""Formula bandits against pencil work and scipy."""

from math import e, log, pi, sqrt

import numpy as np
import pytest
from scipy import stats

from banditorium.engine.core.random_source import RandomSource

from .builders import beta, discrete, formulas, normal, table, truth_of, uniform

ONE_COMPONENT = {
    "a tent": (["min(x/0.3, (1-x)/0.7)", "0.8*x", "0.6*x"], {}, [0, -0.02, 0.11]),
    "prices": (["0.3*(x>=0.3)", "0.5*(x>=0.5)", "0.7*(x>=0.7)"], {}, [-0.05, 0, -0.1]),
    # The larger of x and 1 − x averages 3/4, and sin² is the same at both.
    "an arch": (["sin(pi*x)", "x", "sin(pi*x)^2"], {}, [0, 2 / pi - 3 / 4, 2 / pi - 1 / 2]),
    # Each quarter hides x up to its end, and the ends average 5/8.
    "stairs": (["floor(4*x)", "2*x"], {}, [0, 3 / 2 - 5 / 4]),
    # Each tooth comes again in the last quarter, where x averages 7/8.
    "a saw": (["4*x - floor(4*x)", "x/2"], {}, [0, 1 / 2 - 7 / 16]),
    "a flat piece": (["max(x, 0.5)", "1 - x"], {}, [0, 5 / 8 - (1 / 2 + 1 / 8)]),
    "flat by cancelling": (["abs(x - 0.5) + x", "x"], {}, [0, 3 / 4 - (1 / 4 + 3 / 8)]),
    "invertible": (["exp(x)", "log(1 + x)", "sqrt(x)"], {}, [0, e - log(4), e - 5 / 3]),
    "an offset": (["1e9 + abs(2*x - 1)", "1e9 + x/2"], {}, [0, 1 / 2 - 3 / 8]),
    "far from 0": (["x", "1e9 + (x - 1e9)/2"], {"x": uniform(1e9, 1e9 + 2)}, [0, 1 / 2]),
    # The density is 2x, so P(x ≥ 1/2) is 3/4.
    "beta": (["x >= 0.5", "x/2"], {"x": beta(2, 1)}, [0, 3 / 4 - (3 / 8 + 1 / 16)]),
    "normal": (["abs(x)", "x/2"], {"x": normal(0, 1, -8, 8)}, [0, sqrt(2 / pi) / 2]),
    # A reward below 1 fits a = 1 with x = r, and comes 3/4 of the time. Above 1, x is r/2.
    "a mix": (["a*x", "x"], {"a": discrete(1, 2)}, [0, 3 / 4 - (3 / 8 + 3 / 16)]),
    "a value that never comes": (
        ["x", "a*x/2"],
        {"a": discrete(1, 3, probabilities=[1, 0])},
        [0, 1 / 2 - 3 / 4],
    ),
    "a jump that moves": (["x >= a", "x < a"], {"a": discrete(0.1, 0.5)}, [0, 0.7 - 0.3]),
}
TWO_COMPONENTS = {
    "a sum": (["x+y", "0.8*x", "1.4*x"], [0, 1 / 3, -1 / 6]),
    "the larger": (["max(x, y)", "min(x, y)", "x/2"], [0, 0, 1 / 3]),
    "a product": (["x*y", "x/3", "(1 - x)/4"], [0, 1 / 4 - 1 / 3, 1 / 4 - 3 / 16]),
    "a slanted jump": (["x + y >= 0.8", "2*y + 2*x < 1.6"], [0, 0.68 - 0.32]),
    "a curved jump": (["x*y >= 0.1", "y*x < 0.1"], [0, 1 - 0.2 * (1 + log(10))]),
    "a circle": (["x^2 + y^2 <= 1", "y*y + x*x > 1"], [0, pi / 2 - 1]),
}
DISTRIBUTIONS = {
    "uniform": (uniform(-2, 5), stats.uniform(-2, 7)),
    "beta": (beta(2, 5, low=10, high=30), stats.beta(2, 5, 10, 20)),
    "beta with poles": (beta(0.3, 0.6), stats.beta(0.3, 0.6)),
    "narrow beta": (beta(5000, 9000), stats.beta(5000, 9000)),
    "normal": (normal(3, 2, 0, 4), stats.truncnorm(-1.5, 0.5, 3, 2)),
    "upper tail": (normal(0, 1, 10, 12), stats.truncnorm(10, 12)),
    "lower tail": (normal(0, 1, -12, -10), stats.truncnorm(-12, -10)),
}


def draws(bandit, rounds=40):
    outcomes = bandit.outcomes(RandomSource(1, range(500)))
    return np.hstack([outcomes[t] for t in range(1, rounds + 1)])


def assert_close_from_below(truth, expected, tolerance):
    assert truth.pseudo_gaps == pytest.approx(expected, abs=tolerance)
    assert (truth.pseudo_gaps <= np.array(expected) + tolerance / 50).all()


@pytest.mark.parametrize("name", ONE_COMPONENT)
def test_pseudo_gaps_with_one_component(name):
    rewards, latent, expected = ONE_COMPONENT[name]
    assert_close_from_below(truth_of(formulas(*rewards, **latent)), expected, 0.005)


@pytest.mark.parametrize("name", TWO_COMPONENTS)
def test_pseudo_gaps_with_two_components(name):
    rewards, expected = TWO_COMPONENTS[name]
    assert_close_from_below(truth_of(formulas(*rewards)), expected, 0.02)


@pytest.mark.parametrize(
    "below",
    [
        *("x<0.4", "2*x < 0.8", "1 - x > 0.6", "1 - (x >= 0.4)", "0 <= x < 0.4", "x^2 < 0.16"),
        *("sqrt(x) < sqrt(0.4)", "exp(x) < exp(0.4)", "abs(x - 0.1) < 0.3", "1/(1 + x) > 1/1.4"),
        *("floor(2.5*x) == 0", "1 - floor(x + 0.6)", "log(1 + x) < log(1.4)"),
    ],
)
def test_a_shared_jump_is_seen_however_it_is_written(below):
    assert truth_of(formulas("x>=0.4", f"0.9*({below})")).pseudo_gaps.tolist() == [0, 0.24]


def test_arms_that_are_both_high_on_the_jump_itself_cannot_be_told_apart():
    assert truth_of(formulas("x >= 0.4", "0.9*(x <= 0.4)")).pseudo_gaps.tolist() == [0, -0.3]


@pytest.mark.parametrize(
    "rewards",
    [
        ("x", "1 - x", "abs(2*x - 1)", "1.5*x^2", "sin(pi*x)^2"),
        ("x", "2*x*y", "x > y"),
        ("x", "x > y", "x + y > 1", *["2*x*y"] * 60),
    ],
    ids=["one component", "two", "a coarse grid"],
)
def test_equal_means_are_tied(rewards):
    assert truth_of(formulas(*rewards)).best == tuple(range(len(rewards)))


def test_means_that_differ_by_a_thousandth_are_not_tied():
    assert truth_of(formulas("x", "1.002*(1 - x)")).gaps.tolist() == [0.001, 0]


def test_an_arm_far_from_the_others_costs_the_means_no_digits():
    assert truth_of(formulas("x/4", "1e6 + x")).means.tolist() == [0.125, 1e6 + 0.5]


def test_a_mean_keeps_only_the_digits_that_are_known():
    assert truth_of(formulas("x^2 + y^2 < 1")).means.tolist() == [round(pi / 4, 3)]


def test_discrete_components_give_what_their_table_gives():
    a, b = np.array([0.1, 0.1, 0.2, 0.2, 0.3, 0.3]), np.array([1, 2] * 3)
    listed = table([a * b, a + b / 10, [0, 0, 0.5, 0.5, 0.5, 0.5]], [2, 2, 3, 3, 0, 0])
    latent = {"a": discrete(0.3, 0.1, 0.2, probabilities=[0, 0.4, 0.6]), "b": discrete(1, 2)}
    bandit = formulas("a*b", "a + b/10", "(a > 0.1)/2", **latent)
    assert truth_of(bandit).pseudo_gaps == pytest.approx(truth_of(listed).pseudo_gaps, abs=1e-11)
    assert bandit.problem.spread == pytest.approx(listed.problem.spread)


@pytest.mark.parametrize(
    "test",
    [
        "a + b == 0.3",
        "a + b <= 0.3",
        "c == 2/3",
        "c >= 2/3",
        "0.1*3 == 0.3",
        "floor(0.29*100) > 28",
    ],
)
def test_listed_values_compare_as_on_paper(test):
    bandit = formulas(test, a=discrete(0.1), b=discrete(0.2), c=discrete(2 / 3))
    assert truth_of(bandit).means.tolist() == [1]


@pytest.mark.parametrize(
    ("formula", "spread"),
    [("x*(1 - x)", 0.25), ("1/(x*x - x + 0.2501)", 9996), ("exp(-1e12*(x - 1/3)^2)", 1)],
)
def test_b_is_the_range_even_of_a_narrow_peak(formula, spread):
    assert formulas(formula).problem.spread == pytest.approx(spread, rel=0.003)


@pytest.mark.parametrize("name", DISTRIBUTIONS)
def test_draws_and_means_follow_the_distribution(name):
    keys, expected = DISTRIBUTIONS[name]
    bandit = formulas("x", f"x > {expected.ppf(0.7)}", x=keys)
    assert stats.kstest(bandit.hidden(draws(bandit))["x"], expected.cdf).pvalue > 0.001
    assert truth_of(bandit).means == pytest.approx([expected.mean(), 0.3], rel=1e-6)


def test_components_are_independent_and_discrete_ones_follow_their_chances():
    bandit = formulas("x + y + a", a=discrete(5, 1, 3, 2, probabilities=[0.5, 0.2, 0.3, 0]))
    hidden = bandit.hidden(draws(bandit))
    values, counts = np.unique(hidden["a"], return_counts=True)
    assert values.tolist() == [1, 3, 5]
    assert stats.chisquare(counts, counts.sum() * np.array([0.2, 0.3, 0.5])).pvalue > 0.001
    assert np.corrcoef([*hidden.values()]) == pytest.approx(np.eye(3), abs=0.03)
    assert truth_of(bandit).means.tolist() == [4.6]
