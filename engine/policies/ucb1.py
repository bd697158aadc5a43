"""UCB1: pull the highest mean + c·√(ln(t − 1) / n), where c is B·√2 by default.

Its regret grows like ln t. A smaller c often does better, but voids that guarantee.
"""

import math
from typing import ClassVar

from ..core.arrays import Floats
from ..core.fields import Number
from ..core.number_format import NumberFormat, as_read, counted, plain
from ..core.problem import EPSILON, ProblemSpec
from ..explain.scene import Rule
from .optimist import Optimist
from .policy import LEARN, Parameter, PolicyConfig


def default_c(problem: ProblemSpec) -> float:
    return problem.spread * math.sqrt(2)


class Ucb1(Optimist):
    kind = "ucb1"
    title = "UCB1"
    parameters: ClassVar[tuple[Parameter, ...]] = (
        Parameter(
            Number("c", "Width of the bonus, by default B·√2", low=0),
            "c",
            lambda problem, rounds: default_c(problem),
        ),
    )
    outline: ClassVar[tuple[Rule, ...]] = (
        Rule("Estimate", "Take each arm's mean so far."),
        Rule("Add a bonus", "The fewer its pulls, the larger an arm's bonus."),
        Rule("Pull", "Pull the highest index: mean plus bonus."),
        LEARN,
    )

    def __init__(self, config: PolicyConfig) -> None:
        super().__init__(config)
        self.c = float(config.parameters["c"])

    def width(self, t: int) -> float:
        return self.c * math.sqrt(math.log(max(t - 1, 1)))

    def score(self, t: int) -> Floats:
        return self.widened(self.width(t))

    def tolerance(self, t: int) -> float:
        return super().tolerance(t) + 16 * EPSILON * self.c

    def bonus_caption(self) -> str:
        spread = plain(self.problem.spread)
        if self.c != default_c(self.problem):
            return f"bar: the bonus, c·√(ln(t − 1) / pulls), with c = {plain(self.c)}"
        if self.problem.sd is not None:
            return f"bar: the bonus. Normal rewards have no bounds, so B = 2·sd = {spread}"
        return f"bar: the bonus. No arm’s rewards span more than B = {spread}"

    def bonuses(self, t: int, fmt: NumberFormat) -> str:
        pulls = self.pulls[:, 0]
        fewest, most = int(pulls.argmin()), int(pulls.argmax())
        bonus = self.width(t) * self.inverse_root[:, 0]
        lines = [f"{counted(pulls[arm], 'pull')}: +{fmt(bonus[arm])}." for arm in (fewest, most)]
        if fewest == most:
            return f"Every arm, {lines[0]}"
        return f"{self.names[fewest]}, {lines[0]}\n{self.names[most]}, {lines[1]}"

    def spell_out(self, t: int, arm: int, fmt: NumberFormat) -> str:
        pulls = int(self.pulls[arm, 0])
        mean, index = self.shown(self.means)[arm], fmt(self.shown(self.index)[arm])
        if self.c == default_c(self.problem):
            factor, ln, root = self.problem.spread, "2 ln", math.sqrt(2 * math.log(t - 1) / pulls)
        else:
            factor, ln, root = self.c, "ln", math.sqrt(math.log(t - 1) / pulls)

        def adds_up(terms: NumberFormat) -> bool:
            bonus = as_read(plain(factor, terms.decimals)) * root
            return fmt(terms.round(mean) + bonus) == index

        # The terms get more digits if a calculator needs them to reach the printed index.
        terms = fmt.refined(adds_up)
        bonus = f"{plain(factor, terms.decimals)}·√({ln} {t - 1} / {pulls})"
        return f"{terms(mean)} + {bonus} = {index}."
