"""One round of one run, told in full."""

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Flags, Floats
from ..core.number_format import NumberFormat, reward_text
from ..core.problem import ProblemSpec
from ..core.random_source import Numbers
from ..explain.scene import Step
from ..policies.human import Human
from ..policies.policy import Policy
from ..simulation.loop import Game


@dataclass(frozen=True)
class ArmStats:
    """What a player has seen of each arm, as people read it. NaN where it has seen nothing."""

    pulls: Floats
    totals: Floats
    means: Floats
    pseudo_means: Floats | None
    """`[k, l]` is arm l's mean pseudo-reward from arm k's pulls."""
    falls_short: Flags
    """`[k, l]`: that is strictly below arm k's mean."""

    @classmethod
    def of(cls, policy: Policy) -> "ArmStats":
        pulls, origin = policy.pulls[:, 0].copy(), policy.problem.origin
        means, pseudo_means = policy.observed_means(), None
        falls_short = np.zeros((policy.arms, policy.arms), bool)
        if policy.uses_pseudo_rewards:
            counts = np.where(pulls > 0, pulls, np.nan)[:, None]
            pseudo_means = policy.pseudo_totals / counts + origin
            np.fill_diagonal(pseudo_means, means)
            falls_short = ~policy.could_match(np.arange(policy.arms), int(pulls.sum()) + 1).T
        return cls(pulls, policy.totals[:, 0] + origin * pulls, means, pseudo_means, falls_short)


@dataclass(frozen=True)
class RoundReport:
    round: int
    arm: int
    outcome: Numbers
    payouts: Floats
    """What every arm paid, though the player saw only its own."""
    pseudo_rewards: Floats
    steps: tuple[Step, ...]
    change: str
    """What learning changed about the pulled arm, in words."""
    before: ArmStats
    after: ArmStats

    @property
    def reward(self) -> float:
        return float(self.payouts[self.arm])


def narrate(game: Game, given_arm: int | None = None) -> RoundReport:
    """Play the next round of a single run and tell it. `given_arm` overrules the policy."""
    policy, bandit, t = game.policy, game.bandit, game.round + 1
    chosen = (
        int(game.choose()[0]) if given_arm is None or not isinstance(policy, Human) else given_arm
    )
    arm = chosen if given_arm is None else given_arm
    arms, outcome = np.array([arm]), game.outcome(t)
    fmt = NumberFormat.for_rewards(policy.problem, policy.comparisons(t, chosen))
    *reasons, pull = policy.explain(t, chosen, fmt)
    if arm != chosen:
        instead = f"{policy.title} would have pulled {policy.names[chosen]},\n{pull.title}."
        pull = replace(pull, title="as a what-if", text=instead)
    pull = replace(pull, title=f"Pull {policy.names[arm]}, {pull.title}")
    before, payouts = ArmStats.of(policy), bandit.payouts(outcome)[:, 0]
    finer = _showing_change(fmt, policy.problem, before, arm, payouts[arm])
    _, believed = policy.belief(arm, finer)
    game.play(arms)
    belief, now = policy.belief(arm, finer)
    whose = f"{policy.names[arm]}’s" if policy.uses_pseudo_rewards else "Its"
    change = f"{whose} {belief}: {believed} → {now}."
    pseudo_rewards = (
        bandit.pseudo_rewards(outcome, arms, bandit.pay(outcome, arms, arms))[0]
        + policy.problem.origin
    )
    paid = f"It paid {reward_text(payouts[arm], policy.problem)}{policy.verdict(fmt)}"
    if policy.uses_pseudo_rewards:
        paid += _limits(policy.problem, arm, pseudo_rewards)
    learn = Step("Learn", f"{paid}.\n{change}", policy.scene_after(pull.scene))
    steps = (*reasons, pull, learn)
    return RoundReport(
        t, arm, outcome, payouts, pseudo_rewards, steps, change, before, ArmStats.of(policy)
    )


def _showing_change(
    fmt: NumberFormat, problem: ProblemSpec, stats: ArmStats, arm: int, reward: float
) -> NumberFormat:
    """Enough digits to see the arm's mean move, if the reward moves it."""
    mean = stats.means[arm]
    if not abs(reward - mean) > problem.round_off(int(stats.pulls[arm])):
        return fmt
    moved = mean + (reward - mean) / (stats.pulls[arm] + 1)
    return NumberFormat.telling_apart([(mean, moved)], fmt.decimals)


def _limits(problem: ProblemSpec, arm: int, pseudo_rewards: Floats) -> str:
    names = problem.names
    others = [other for other in range(len(names)) if other != arm]
    if not others:
        return ""
    if np.isinf(pseudo_rewards).all():
        return ", which sets no limit on the others"
    if len(others) > 2:
        low, high = (reward_text(end(pseudo_rewards[others]), problem) for end in (np.min, np.max))
        return f": every other arm ≤ {low}" if high == low else f". Pseudo-rewards: {low} to {high}"
    limits = ", ".join(f"{names[k]} ≤ {reward_text(pseudo_rewards[k], problem)}" for k in others)
    return f": {limits}"
