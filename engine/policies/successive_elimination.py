"""Pull the active arms in turn; after each sweep drop those that are clearly worse.

An arm is dropped when its upper bound is below another's lower bound, with radius B·√(2 ln T / n).
Close arms rarely separate within T rounds, and then it alternates between them to the end.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from ..core.arrays import Flags, Floats, Ints
from ..core.number_format import NumberFormat, as_read, counted, plain
from ..explain.scene import Line, Marks, Rule, Status, Step, Tone
from .policy import LEARN, Policy, PolicyConfig, Pull
from .ranking import list_arms


class SuccessiveElimination(Policy):
    kind = "successive-elimination"
    title = "Elimination"
    candidate_words = "was active"
    outline = (
        Rule("Intervals", "Put a confidence interval around each mean."),
        Rule("Drop", "After a sweep, drop any arm wholly below another."),
        Rule("Pull", "Take the active arms in turn."),
        LEARN,
    )

    def __init__(self, config: PolicyConfig) -> None:
        super().__init__(config)
        self.width = self.problem.spread * math.sqrt(2 * math.log(config.rounds))
        self.radius: Floats = np.full(self.pulls.shape, np.nan)
        self.waiting: Flags = self.candidates.copy()
        self.dropped_after: Ints = np.zeros(self.pulls.shape, np.intp)

    def choose(self, t: int) -> Ints:
        return self.tie_breaker.first(self.waiting)

    def learn(self, pull: Pull) -> None:
        super().learn(pull)
        self.waiting.ravel()[pull.cell] = False
        self.radius.ravel()[pull.cell] = self.width / np.sqrt(self.pulls.take(pull.cell))
        swept = ~np.logical_or.reduce(self.waiting)
        if not swept.any():
            return
        best = np.maximum.reduce(np.where(self.candidates, self.means - self.radius, -np.inf))
        dropped = self.means + self.radius < best - self.problem.round_off(pull.t)
        dropped &= self.candidates
        dropped &= swept
        if dropped.any():
            self.candidates &= ~dropped
            self.dropped_after[dropped] = pull.t
        self.waiting |= self.candidates & swept

    def comparisons(self, t: int, arm: int) -> Iterable[tuple[float, float]]:
        lower, upper = self._bounds()
        return [(upper[dropped], lower[self._leader()]) for dropped in self._just_dropped(t)]

    def explain(self, t: int, arm: int, fmt: NumberFormat) -> list[Step]:
        active = self.candidates[:, 0]
        lower, upper = (bound + self.problem.origin for bound in self._bounds())
        if self.pulls[arm, 0]:
            mean, radius = self.observed_means()[arm], (upper[arm] - lower[arm]) / 2
            fmt = fmt.refined(partial(_adds_up, mean, radius), most=2)
        stays = Status(Tone.IN, "Active", "In")
        statuses = dict.fromkeys(range(self.arms), stays)
        for dropped in np.flatnonzero(~active).tolist():
            words = f"Dropped after {self.dropped_after[dropped, 0]:,}"
            statuses[dropped] = Status(Tone.OUT, words, "Out")
        judged = replace(
            self.scene(fmt, statuses),
            upper=Marks("upper", upper),
            lower=Marks("lower", lower),
            caption="bar: the confidence interval",
        )
        statuses.update(dict.fromkeys(self._just_dropped(t), stays))
        measured = replace(judged, statuses=tuple(statuses.values()))
        if t > 1 and np.isfinite(lower[active]).any():
            leader = self._leader()
            judged = replace(judged, line=Line("best lower bound", lower[leader], leader))
        if active.sum() == 1:
            pull = Step("the last one left", "It is pulled from now on.", judged)
        else:
            sweep = f"Sweep {self.pulls[arm, 0] + 1:,.0f}.\n{active.sum()} arms are active."
            pull = Step("next in turn", sweep, judged)
        return [
            Step("Intervals", self._radius(arm, fmt), measured),
            Step("Drop", self._verdict(t, lower, upper, fmt), judged),
            pull,
        ]

    def _bounds(self) -> tuple[Floats, Floats]:
        means, radius = self.means[:, 0], self.radius[:, 0]
        return means - radius, means + radius

    def _leader(self) -> int:
        return int(np.nanargmax(np.where(self.candidates[:, 0], self._bounds()[0], np.nan)))

    def _just_dropped(self, t: int) -> list[int]:
        return np.flatnonzero(~self.candidates[:, 0] & (self.dropped_after[:, 0] == t - 1)).tolist()

    def _radius(self, arm: int, fmt: NumberFormat) -> str:
        pulls = int(self.pulls[arm, 0])
        if not pulls:
            return f"{self.names[arm]} has no interval until it is pulled."
        spread, rounds = self.problem.spread, self.config.rounds
        root = math.sqrt(2 * math.log(rounds) / pulls)
        radius = fmt(spread * root)
        # B gets more digits if a calculator needs them to reach the printed radius.
        terms = fmt.refined(lambda f: fmt(as_read(plain(spread, f.decimals)) * root) == radius)
        formula = f"{plain(spread, terms.decimals)}·√(2 ln {rounds} / {pulls})"
        return f"After {counted(pulls, 'pull')}: the mean ±\n{formula} = {radius}."

    def _verdict(self, t: int, lower: Floats, upper: Floats, fmt: NumberFormat) -> str:
        active, dropped = self.candidates[:, 0], self._just_dropped(t)
        if dropped:
            gap = f"{fmt(upper[dropped].max())} < lower {fmt(lower[self._leader()])}"
            return f"Drop {list_arms(self.names, dropped)}:\nupper {gap}."
        if active.sum() == 1:
            return "No other arm is left to compare."
        if t == 1 or self.waiting.sum() < active.sum():
            return "Not until this sweep ends."
        weakest = int(np.where(active, upper, np.inf).argmin())
        gap = f"{fmt(upper[weakest])} ≥ lower {fmt(lower[self._leader()])}"
        return f"None. Even {self.names[weakest]} stays:\nupper {gap}."


def _adds_up(mean: float, radius: float, fmt: NumberFormat) -> bool:
    """Whether the mean and the radius, as printed, give the bounds as printed."""
    printed = fmt.round(mean), fmt.round(radius)
    return all(fmt(printed[0] + sign * printed[1]) == fmt(mean + sign * radius) for sign in (1, -1))
