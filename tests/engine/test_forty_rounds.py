"""Forty rounds on the paper's table, as a separate implementation plays them."""

import pytest

from . import exact
from .builders import PAPER_PROBABILITIES, PAPER_REWARDS, choices, paper_case, solo

STATES = "3215135133124341113534241244312124155123"
ARMS = {
    "ucb1": "1232132323133232123312332123121322231123",
    "c-ucb": "1333212133333332222311111222332233231111",
}
C_UCB_CANDIDATES = ["123", "13", "13", "3", "123", "123", "123", "123", "13", "3"]
FROM_ZERO = [int(digit) - 1 for digit in STATES]


def digits(arms, first=0):
    return "".join(str(arm + 1 - first) for arm in arms)


def test_the_engine_plays_them():
    played = {kind: choices(solo(paper_case(2), kind, ties="first"), FROM_ZERO) for kind in ARMS}
    assert {kind: digits(arm for arm, _ in played[kind]) for kind in ARMS} == ARMS
    assert [digits(left) for _, left in played["c-ucb"][:10]] == C_UCB_CANDIDATES


def test_the_exact_versions_play_them():
    rewards = [list(map(exact.Fraction, row)) for row in PAPER_REWARDS]
    assert digits(arm for arm, _ in exact.ucb1(rewards, FROM_ZERO)) == ARMS["ucb1"]
    assert digits(arm for arm, _ in exact.c_ucb(rewards, FROM_ZERO)) == ARMS["c-ucb"]


def test_trace_prints_them(cli, write):
    path = write(f"""
        ties = "first"
        policy = [{{kind = "ucb1"}}, {{kind = "c-ucb"}}]
        [bandit]
        kind = "table"
        probabilities = {PAPER_PROBABILITIES[2]}
        rewards = {PAPER_REWARDS}
    """)
    ucb1, c_ucb = cli.json("trace", path, "--outcomes", ",".join(STATES))["policies"]
    assert (ucb1["name"], c_ucb["name"]) == ("UCB1", "C-UCB")
    assert [digits(left, first=1) for left in c_ucb["candidates"][:10]] == C_UCB_CANDIDATES
    assert ucb1["candidates"] == [[1, 2, 3]] * 40
    for policy, arms in ((ucb1, ARMS["ucb1"]), (c_ucb, ARMS["c-ucb"])):
        paid = [PAPER_REWARDS[int(arm) - 1][x] for arm, x in zip(arms, FROM_ZERO, strict=True)]
        assert digits(policy["arms"], first=1) == arms
        assert policy["rewards"] == paid
        assert policy["regret"] == pytest.approx(0.36 * arms.count("1") + 0.34 * arms.count("2"))
        assert policy["realised_regret"] == sum(PAPER_REWARDS[2][x] for x in FROM_ZERO) - sum(paid)
