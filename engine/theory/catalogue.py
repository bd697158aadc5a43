"""Which curves belong to which policy. A new curve is a formula and a line below."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ..analysis import analyze
from ..arrays import Floats, Ints
from ..policies.c_ucb import CUcb
from ..policies.epsilon_greedy import DECAYING
from ..scenario import Player, Scenario
from .classic import (
    decaying_cost,
    elimination_bound,
    exploration_cost,
    lai_robbins,
    ucb1_bound,
    uniform_regret,
)
from .commitment import commitment_bound, commitment_regret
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
    "epsilon-greedy": (Curve(Kind.GUIDE, "slope ε × mean gap", exploration_cost),),
    "successive-elimination": (Curve(Kind.BOUND, "Hoeffding’s inequality", elimination_bound),),
    "ucb1": (Curve(Kind.BOUND, "Auer et al.", ucb1_bound),),
    "c-ucb": (Curve(Kind.BOUND, "Corollary 1", corollary_1),),
    "thompson": (Curve(Kind.GUIDE, "Lai–Robbins", lai_robbins),),
    "kl-ucb": (Curve(Kind.GUIDE, "Lai–Robbins", lai_robbins),),
}
_DECAYING = (Curve(Kind.GUIDE, "order t^(2/3) (K ln t)^(1/3)", decaying_cost),)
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


def theorems_cover_a_player(scenario: Scenario) -> bool:
    """Whether C-UCB plays just as the paper defines it."""
    paper = scenario.parameters(Player(CUcb))
    return any(p.policy is CUcb and scenario.parameters(p) == paper for p in scenario.players)


def _about_players(scenario: Scenario, problem: Problem) -> Iterator[Prediction | str]:
    for index, (player, name) in enumerate(zip(scenario.players, scenario.names, strict=True)):
        if player.policy.kind not in _CURVES:
            yield f"No theory for {name}: there is no formula for this policy."
        tuned = replace(problem, parameters=scenario.parameters(player))
        decays = tuned.parameters.get("epsilon") == DECAYING
        for curve in _DECAYING if decays else _CURVES.get(player.policy.kind, ()):
            noun = "exact curve" if curve.kind is Kind.EXACT else curve.kind.value
            yield _prediction_or_note(curve, tuned, index, f"{noun} for {name}")


def _about_bandit(scenario: Scenario, problem: Problem) -> Iterator[Prediction | str]:
    compared = any(player.policy.kind in _COMPARED_WITH_THEOREM_3 for player in scenario.players)
    if compared and scenario.bandit.correlated:
        order = "ln t" if problem.truth.competitive else "1"
        curve = Curve(Kind.GUIDE, f"Theorem 3: order {order}, arbitrary constant", theorem_3)
        yield _prediction_or_note(curve, problem, None, "guide from Theorem 3")


def _prediction_or_note(
    curve: Curve, problem: Problem, player: int | None, subject: str
) -> Prediction | str:
    try:
        return Prediction(player, curve.kind, curve.source, curve.formula(problem))
    except NoCurveError as reason:
        return f"No {subject}: {reason}."
