"""Means that need a formula rewritten first, and verdicts beside flat tails."""

import random
from math import pi, sqrt

import numpy as np
import pytest
from scipy import integrate, special, stats

from banditorium.engine.bandits.formulas import integral
from banditorium.engine.bandits.formulas.cases import by_cases
from banditorium.engine.bandits.formulas.operations import evaluate
from banditorium.engine.bandits.formulas.switches import with_switches
from banditorium.engine.bandits.formulas.syntax import parse
from banditorium.engine.errors import InputError
from banditorium.engine.theory.verdict import verdict_of

from .builders import beta, formulas, normal, solo, truth_of, uniform
from .random_formulas import random_formula

NORMAL = normal(0, 1, -8, 8)
NEVER_PAY = (
    *("min(x, y) > x", "x == y", "x > max(x, y)", "(x > y)*(y > x)", "(x + y > 1)*(x + y < 1)"),
    *("max(0, x - y)*(x < y)", "max(min(x, y) - x, 0)", "(x - x)*(x > y)", "x^2 == y^2"),
)


@pytest.mark.parametrize("each", [uniform(), NORMAL, beta(2, 8)], ids=["uniform", "normal", "beta"])
@pytest.mark.quick_every(3)
def test_arms_that_never_pay_have_a_mean_of_zero(each):
    assert not truth_of(formulas(*NEVER_PAY, x=each, y=each)).means.any()


def test_cases_that_contradict_each_other_pay_nothing():
    assert truth_of(formulas("x > max(x, y, z)")).means.tolist() == [0]


@pytest.mark.parametrize("seed", range(60))
def test_the_cases_of_a_formula_have_its_values(seed):
    rng = random.Random(seed)
    one, other = random_formula(rng, 2), random_formula(rng, 2)
    text = rng.choice(["max({}, {})", "({} > {} + 0.01)*abs(x - a)", "abs({} - min(a, {}))"])
    points = dict(zip("xa", np.random.default_rng(seed).uniform(-2, 3, (2, 500)), strict=True))
    with np.errstate(all="ignore"):
        tree = with_switches(parse(text.format(one, other), "xa"), "xa")
        assert np.allclose(evaluate(by_cases(tree, "xa"), points), evaluate(tree, points))


@pytest.mark.parametrize(
    ("formula", "each", "mean"),
    [
        ("x > y", beta(5, 0.1), 0.5),
        ("x > y", beta(0.1, 5) | {"low": 1, "high": 2}, 0.5),
        ("x > y", beta(0.1, 0.1), 0.5),
        ("(1 - x)^0.1", beta(5, 0.1), special.beta(5, 0.2) / special.beta(5, 0.1)),
        ("x*(x > y)*(x > z)", NORMAL, 1 / (2 * sqrt(pi))),
        ("abs(x - y) < 1e-6", uniform(), 2e-6 - 1e-12),
        ("abs(x - y) < 1e-6", NORMAL, 1e-6 / sqrt(pi)),
        ("x + 1e9*(abs(x - y) < 1e-9)", uniform(), 2.5),
        ("1e21*(abs(x - y) < 1e-7)*(x > 5)", NORMAL, 1e14 * stats.norm.sf(sqrt(50)) / sqrt(pi)),
        ("sqrt((x < y - 0.5)*(y - 0.5))", uniform(), 0.4 * 0.5**2.5),
        ("1 + sin(1e9*x)", uniform(), 1),
        ("sin(1e9*x)", uniform(), 0),
    ],
)
@pytest.mark.quick_every(3)
def test_poles_thin_bands_and_fast_waves_have_their_means(formula, each, mean):
    latent = {name: each for name in "xyz" if name in formula}
    assert truth_of(formulas(formula, **latent)).means[0] == pytest.approx(mean, rel=1e-3, abs=0)


def test_unlike_poles_are_compared_by_their_distances_from_the_end():
    one, other = stats.beta(0.2, 5), stats.beta(0.1, 3)
    mean = integrate.quad(lambda share: one.cdf(other.ppf(share)), 0, 1)[0]
    truth = truth_of(formulas("x > y", x=beta(5, 0.2), y=beta(3, 0.1)))
    assert truth.means[0] == pytest.approx(mean, rel=1e-3)


def test_a_band_thinner_than_a_threshold_is_not_taken_for_nothing():
    with pytest.raises(InputError, match="cannot be found"):
        formulas("1e15*(abs(x - y - 0.3) < 1e-15)")


def test_arms_that_exchange_like_components_share_one_integral(monkeypatch):
    stages, advance = [], integral._Refinement.advance
    monkeypatch.setattr(integral._Refinement, "advance", lambda it: stages.append(advance(it)))
    formulas("max(x, y)", z=uniform(), x=uniform(), y=uniform())
    alone = len(stages)
    assert truth_of(formulas("max(x, y)", "max(y, z)", "max(x, z)")).best == (0, 1, 2)
    assert len(stages) == 2 * alone


def test_unlike_components_are_not_exchanged():
    truth = truth_of(formulas("x > y", "y > x", x=uniform(), y=beta(1, 2)))
    assert truth.means == pytest.approx([2 / 3, 1 / 3], rel=1e-3)


def test_heavy_tails_cancel_in_a_gap():
    wide = normal(0, 2, -20, 20)
    truth = truth_of(formulas("max(exp(x+y) - 1, 0)", "max(exp(x+y) - 1.001, 0)", x=wide, y=wide))
    assert truth.gaps == pytest.approx([0, 0.0005], rel=0.01)


@pytest.mark.parametrize(
    "rewards",
    [
        ("exp(-((x - 0.2)/0.05)^2)", "0.9*exp(-((x - 0.9)/0.05)^2)"),
        ("exp(-(x/0.1)^2)", "0.15*x"),
        ("exp(-(x/0.01)^2)", "0.015*x"),
        ("1/(1 + exp(-100*(x - 0.5)))", "0.95*x"),
        ("1/(1 + exp(-5000*(x - 0.5)))", "0.95*x"),
        ("x^50", "0.036*x"),
        ("1 + x^50", "1 + 0.036*x"),
    ],
    ids=" and ".join,
)
def test_a_tail_that_only_looks_flat_makes_no_arm_competitive(rewards):
    assert truth_of(formulas(*rewards)).verdict(1) in ("non-competitive", "too close to call")


def test_a_tail_that_is_flat_does():
    assert truth_of(formulas("max(0, 1 - 5*x)", "0.15*x")).verdict(1) == "competitive"


def test_a_constant_arm_has_its_gap_as_its_pseudo_gap():
    truth = truth_of(formulas("x > y + z", "0.16666"))
    assert truth.verdict(1) == "non-competitive"
    assert truth.pseudo_gaps[1] == pytest.approx(1 / 6 - 0.16666, rel=0.01)


def test_a_pseudo_gap_shows_no_round_off():
    assert truth_of(formulas("x == y", "0.3")).pseudo_gaps.tolist() == [-0.7, 0]


@pytest.mark.parametrize(
    ("best", "other", "is_function"),
    [
        ("1/(x + 1e-6)", "0.5/(x + 1e-6)", True),
        ("x*y*z", "0.9*x*y*z", True),
        ("x*y", "max(x*y - 0.002, 0)", True),
        ("x^2 + y^2 <= 1", "sqrt(x^2 + y^2) > 1", False),
    ],
)
def test_no_bounded_regret_is_promised_that_the_bounds_do_not_give(best, other, is_function):
    bandit = formulas(best, other)
    conclusion, (caveat,) = verdict_of(solo(bandit, "c-ucb"), truth_of(bandit))
    assert conclusion.endswith("grows at most like ln t")
    assert ("the exact pseudo-gap is the gap" in caveat) == is_function
