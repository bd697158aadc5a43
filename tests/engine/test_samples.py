"""Arms that pay their observed values, and tables that are only a sample of the states."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from banditorium.engine.bandits.analysis import analyze
from banditorium.engine.bandits.sweep_parameters import sweep_parameters, with_parameter
from banditorium.engine.core.random_source import RandomSource
from banditorium.engine.errors import InputError
from banditorium.engine.io.reading.bandit import read_bandit

ONE_RUN = RandomSource(1, range(1))


def samples(values, **keys):
    return read_bandit({"kind": "samples", "values": values, **keys})


def observed(rewards, **keys):
    states = len(rewards[0])
    even = [1 / states] * states
    return read_bandit({"kind": "table", "probabilities": even, "rewards": rewards, **keys})


def paid(bandit, rounds=100, runs=200):
    stream = bandit.outcomes(RandomSource(1, range(runs)))
    return np.hstack([bandit.payouts(stream[t]) for t in range(1, rounds + 1)])


def test_means_range_and_pseudo_rewards():
    bandit = samples([[10, 14, 12], [0, 1], [9, 13]], counts=[[1, 2, 1], [3, 1], [1, 1]])
    truth = analyze(bandit, ONE_RUN)
    assert truth.means.tolist() == [12.5, 0.25, 11]
    assert bandit.problem.spread == 4
    assert truth.pseudo_rewards.tolist() == [12.5, 1, 13]
    assert truth.competitive == (2,)


def test_arms_pay_their_own_values_as_often_as_they_were_seen_and_independently():
    first, second = paid(samples([[5, 1, 5, 2], [1, 7]], counts=[[1, 2, 4, 3], [1, 3]]))
    shares = Counter(zip(first.tolist(), second.tolist(), strict=True))
    chances = {1: 0.2, 2: 0.3, 5: 0.5}, {1: 0.25, 7: 0.75}
    expected = {(a, b): p * q for a, p in chances[0].items() for b, q in chances[1].items()}
    assert {pair: n / len(first) for pair, n in shares.items()} == pytest.approx(expected, abs=0.01)


def test_order_and_counts_do_not_change_the_story():
    listed, counted = (
        samples([[3, 1, 3], [2, 0]]),
        samples([[1, 3], [0, 2]], counts=[[1, 2], [1, 1]]),
    )
    assert np.array_equal(paid(listed, 5), paid(counted, 5))


def test_the_ends_of_the_random_numbers_stay_within_the_arm():
    bandit = samples([[1, 2, 3], [4, 5]], counts=[[1, 10**9, 1], [1, 2]])
    assert bandit.payouts(np.array([[0, 1 - 2**-53]] * 2)).tolist() == [[1, 3], [4, 5]]
    assert not bandit.could_give(np.ones((2, 1)))


def test_a_million_values_have_exact_means_and_one_more_is_refused():
    values = [np.arange(600_000) / 8, 1e9 + np.arange(400_000)]
    means = analyze(samples(values), ONE_RUN).means
    assert means == pytest.approx([599_999 / 16, 1e9 + 399_999 / 2], rel=1e-13)
    with pytest.raises(InputError, match="1,000,001 distinct values in all is past the limit"):
        samples([*values, [0]])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"values": [1, 2]}, "values: arm 1: must be a list"),
        ({"values": [[1], []]}, "values: arm 2: is empty"),
        ({"values": [[1, "x"]]}, 'values: arm 1: value 2: must be a number, not "x"'),
        ({"values": [[1.0, float("nan")]]}, "value 2: must be a number"),
        ({"values": [[True]]}, "must be a number, not true"),
        ({"values": [[1]] * 201}, "201 arms is past the limit"),
        ({"values": [[1], [2]], "counts": [[1]]}, "counts: has 1 arm, and values has 2"),
        ({"values": [[1, 2]], "counts": [[1]]}, "counts: arm 1: has 1 count for 2 values"),
        ({"values": [[1]], "counts": [[0]]}, "count 1: must be at least 1"),
        ({"values": [[1]], "counts": [np.array([1.5])]}, "must be a whole number"),
    ],
)
def test_bad_keys_are_named(keys, message):
    with pytest.raises(InputError, match=message):
        read_bandit({"kind": "samples", **keys})


def test_a_sweep_keeps_the_first_arms():
    bandit = samples([[1, 3], [2], [9]], counts=[[1, 3], [1], [1]])
    assert analyze(with_parameter(bandit, "arms", 2), ONE_RUN).means.tolist() == [2.5, 2]


@pytest.mark.parametrize("seed", range(20))
def test_in_a_sample_a_reward_in_fewer_than_five_rows_says_nothing(seed):
    rows = np.random.default_rng(seed).integers(0, 7, (3, 30)).tolist()
    bandit = observed(rows, sample=True)
    for arm, own in enumerate(rows):
        expected = [Fraction(0)] * 3
        for state, reward in enumerate(own):
            alike = [s for s in range(30) if own[s] == reward]
            fitting = alike if len(alike) >= 5 else list(range(30))
            most = [reward if row is own else max(row[s] for s in fitting) for row in rows]
            expected = [total + Fraction(m, 30) for total, m in zip(expected, most, strict=True)]
            outcome, pulled = np.array([state]), np.array([arm])
            assert bandit.pseudo_rewards(outcome, pulled, None)[0].tolist() == most
            assert np.flatnonzero(bandit.fitting_states(outcome, arm)).tolist() == fitting
        assert bandit.expected_pseudo_rewards(arm) == pytest.approx([*map(float, expected)])


def test_independent_measurements_rule_out_no_arm():
    rows = np.random.default_rng(1).normal([[0.5], [0], [0.2]], size=(3, 200)).tolist()
    assert analyze(observed(rows), ONE_RUN).competitive == ()
    bandit = observed(rows, sample=True)
    assert analyze(bandit, ONE_RUN).competitive == (1, 2)
    assert read_bandit(bandit.spec()).sample
    assert list(sweep_parameters(bandit)) == ["arms"]
