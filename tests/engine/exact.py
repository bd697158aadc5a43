"""The definitions of docs/mathematics.md, one run at a time and in exact fractions.

Nothing here uses the engine. `g[k][x]` is arm k's reward in state x. Each policy yields every
round's arm and candidates, and gives a tie to the lowest arm.
"""

from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cache
from math import inf


@cache
def root(t, n):
    """√(2 ln t / n) to 50 digits."""
    with localcontext(prec=50):
        return Fraction((2 * Decimal(t).ln() / n).sqrt())


def largest_range(g):
    return max(max(row) - min(row) for row in g)


def pseudo_reward(g, other, arm, reward):
    return max(g[other][x] for x, paid in enumerate(g[arm]) if paid == reward)


def mean(values):
    return sum(values) / len(values)


def analysis(g, p):
    """The gaps and the pseudo-gaps."""
    means = [
        sum(probability * reward for probability, reward in zip(p, row, strict=True)) for row in g
    ]
    best = means.index(max(means))
    expected = [
        sum(
            probability * pseudo_reward(g, other, best, g[best][x])
            for x, probability in enumerate(p)
        )
        for other in range(len(g))
    ]
    return [means[best] - m for m in means], [means[best] - phi for phi in expected]


def highest_index(g, seen, among, t):
    spread = largest_range(g)
    return max(
        among, key=lambda k: mean(seen[k]) + spread * root(t - 1, len(seen[k])) if seen[k] else inf
    )


def ucb1(g, states):
    arms, seen = list(range(len(g))), [[] for _ in g]
    for t, x in enumerate(states, start=1):
        arm = highest_index(g, seen, arms, t)
        yield arm, arms
        seen[arm].append(g[arm][x])


def c_ucb(g, states):
    arms, seen = list(range(len(g))), [[] for _ in g]
    pseudo = [[[] for _ in g] for _ in g]
    for t, x in enumerate(states, start=1):
        k = max(arms, key=lambda arm: len(seen[arm]))
        left = [arm for arm in arms if t == 1 or not mean(pseudo[k][arm]) < mean(seen[k])]
        arm = highest_index(g, seen, left, t)
        yield arm, left
        seen[arm].append(g[arm][x])
        for other in arms:
            pseudo[arm][other].append(pseudo_reward(g, other, arm, g[arm][x]))


def c_ucb_significant(g, states):
    arms, seen = list(range(len(g))), [[] for _ in g]
    pseudo = [[[] for _ in g] for _ in g]
    for t, x in enumerate(states, start=1):
        left = arms
        if t > 1:
            heard = [k for k in arms if len(seen[k]) >= Fraction(t - 1, len(g))]
            leader = max(heard, key=lambda k: mean(seen[k]))
            least = [min(mean(pseudo[k][arm]) for k in heard) for arm in arms]
            left = [arm for arm in arms if arm == leader or least[arm] >= mean(seen[leader])]
        arm = highest_index(g, seen, left, t)
        yield arm, left
        seen[arm].append(g[arm][x])
        for other in arms:
            pseudo[arm][other].append(pseudo_reward(g, other, arm, g[arm][x]))


def successive_elimination(g, states, rounds):
    active, seen, sweep = list(range(len(g))), [[] for _ in g], []
    for x in states:
        sweep = sweep or list(active)
        arm = sweep.pop(0)
        yield arm, active
        seen[arm].append(g[arm][x])
        if not sweep:
            radius = {k: largest_range(g) * root(rounds, len(seen[k])) for k in active}
            bar = max(mean(seen[k]) - radius[k] for k in active)
            active = [k for k in active if not mean(seen[k]) + radius[k] < bar]


def explore_then_commit(g, states, pulls):
    arms, seen = list(range(len(g))), [[] for _ in g]
    for done, x in enumerate(states):
        if done < pulls * len(g):
            arm = done % len(g)
            yield arm, arms
            seen[arm].append(g[arm][x])
        else:
            arm = max(arms, key=lambda k: mean(seen[k]))
            yield arm, [arm]


def greedy(g, states):
    arms, seen = list(range(len(g))), [[] for _ in g]
    for x in states:
        arm = max(arms, key=lambda k: mean(seen[k]) if seen[k] else 0)
        yield arm, arms
        seen[arm].append(g[arm][x])
