"""Which curves belong to which policy. A new curve is a formula and a line below."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ..bandits.analysis import analyze
from ..core.arrays import Floats, Ints
from ..policies.epsilon_greedy import DECAYING
from ..simulation.scenario import Scenario
from .classic import (
    decaying_cost,
    elimination_bound,
    exploration_cost,
    lai_robbins,
    ucb1_bound,
    uniform_regret,
)
from .commitment import commitment_bound, commitment_regret
from .conditions import Growth, growth, unmet_by_parameters
from .correlated import corollary_1, theorem_3
from .prediction import Kind, Prediction, Theory
from .problem import NoCurveError, Problem


class Curve(NamedTuple):
    kind: Kind
    source: str
    formula: Callable[[Problem], Floats]


_CURVES = {
    "random": (Curve(Kind.EXACT, "t × mean gap", uniform_regret),),
    "explore-then-commit": (
        Curve(Kind.EXACT, "binomial sums", commitment_regret),
        Curve(Kind.BOUND, "Hoeffding’s inequality", commitment_bound),
    ),
    "epsilon-greedy": (Curve(Kind.LOWER_BOUND, "t × ε × mean gap", exploration_cost),),
    "successive-elimination": (Curve(Kind.BOUND, "Hoeffding’s inequality", elimination_bound),),
    "ucb1": (Curve(Kind.BOUND, "Auer et al.", ucb1_bound),),
    "c-ucb": (Curve(Kind.BOUND, "Corollary 1", corollary_1),),
    "thompson": (Curve(Kind.GUIDE, "Lai–Robbins, in the limit", lai_robbins),),
    "kl-ucb": (Curve(Kind.GUIDE, "Lai–Robbins, in the limit", lai_robbins),),
}
_DECAYING = (Curve(Kind.LOWER_BOUND, "Σ ε × mean gap", decaying_cost),)
_AS_UCB1 = (Curve(Kind.BOUND, "Auer et al., as it follows UCB1 here", ucb1_bound),)
_COMPARED_WITH_THEOREM_3 = ("ucb1", "c-ucb")


def theory_of(scenario: Scenario, rounds: Ints) -> Theory:
    """Every curve whose conditions hold, at the given rounds, and a note for each of the rest."""
    bandit = scenario.bandit
    if bandit.per_run:
        return Theory((), ("No theory: it needs the gaps, and the means are drawn for each run.",))
    truth = analyze(bandit, scenario.chance())
    problem = Problem(bandit.rules, truth, scenario.rounds, rounds, scenario.ties == "random")
    found = [*_about_players(scenario, problem), *_about_bandit(scenario, problem)]
    return Theory(
        tuple(item for item in found if isinstance(item, Prediction)),
        tuple(item for item in found if isinstance(item, str)),
    )


def _about_players(scenario: Scenario, problem: Problem) -> Iterator[Prediction | str]:
    for index, (player, name) in enumerate(zip(scenario.players, scenario.names, strict=True)):
        if player.policy.kind not in _CURVES:
            yield f"No theory for {name}: there is no formula for this policy."
        tuned = replace(problem, parameters=scenario.parameters(player))
        for curve in _curves_for(player.policy.kind, tuned):
            noun = "exact curve" if curve.kind is Kind.EXACT else curve.kind.value
            yield _prediction_or_note(curve, tuned, index, f"{noun} for {name}")


def _curves_for(kind: str, problem: Problem) -> tuple[Curve, ...]:
    if problem.parameters.get("epsilon") == DECAYING:
        return _DECAYING
    if kind == "c-ucb" and problem.rules.sd is not None:  # the paper assumes bounded rewards
        return _AS_UCB1
    return _CURVES.get(kind, ())


def _about_bandit(scenario: Scenario, problem: Problem) -> Iterator[Prediction | str]:
    unmet = [
        unmet_by_parameters(scenario.parameters(player), problem.rules)
        for player in scenario.players
        if player.policy.kind in _COMPARED_WITH_THEOREM_3
    ]
    if not (unmet and scenario.bandit.correlated):
        return
    subject = "guide from Theorem 3"
    if all(unmet):
        yield f"No {subject}: it needs sub-polynomial regret, which is proved for the defaults."
        return
    order = "ln t" if growth(problem.truth) is Growth.LOG else "1"
    curve = Curve(Kind.GUIDE, f"Theorem 3: at least order {order}, arbitrary constant", theorem_3)
    yield _prediction_or_note(curve, problem, None, subject)


def _prediction_or_note(
    curve: Curve, problem: Problem, player: int | None, subject: str
) -> Prediction | str:
    try:
        return Prediction(player, curve.kind, curve.source, curve.formula(problem))
    except NoCurveError as reason:
        return f"No {subject}: {reason}."
