"""The filter that turns an index policy into its correlated version.

The reference is the arm pulled most. Another arm is ruled out, for this round only, if its mean
pseudo-reward from the reference's pulls is strictly below the reference's mean.

The authors' later rule hears every significant arm: one with at least an even share of the pulls.
The reference is the best of them, and an arm is ruled out if the pulls of any one of them put it
below the reference's mean. A significant arm's own pulls put it at its mean.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import ClassVar

import numpy as np

from ..core.arrays import Flags, Floats, Ints
from ..core.fields import Choice, Value
from ..core.number_format import NumberFormat, counted
from ..explain.scene import Line, Marks, Rule, Status, Step, Tone
from .index_policy import IndexPolicy
from .policy import Parameter, PolicyConfig
from .ranking import Ranking, list_arms
from .ties import TieBreaker

MOST_PULLED, SIGNIFICANT = "most-pulled", "significant"
REFERENCE_RULE = Parameter(
    Choice("reference", "Whose pulls rule arms out", (MOST_PULLED, SIGNIFICANT)),
    "reference",
    lambda problem, rounds: MOST_PULLED,
)
REFERENCE = Status(Tone.LEAD, "Most pulled", "Most")
LEADER = Status(Tone.LEAD, "Best significant arm", "Leads")
COMPETITIVE = Status(Tone.IN, "Looks competitive", "In")
RULED_OUT = Status(Tone.OUT, "Ruled out for now", "Out")


class Correlated(IndexPolicy):
    uses_pseudo_rewards = True
    effort = 2
    candidate_words = "looked competitive"
    outline: ClassVar[tuple[Rule, ...]] = (
        Rule("Reference", "Take the arm that was pulled most."),
        Rule("Rule out", "Set aside arms that at best average less than it."),
        Rule("Pull", "Of the arms left, pull the one with the highest index."),
        Rule("Learn", "Update its mean, and the most the others could have paid."),
    )

    def __init__(self, config: PolicyConfig) -> None:
        super().__init__(config)
        self.reference: Ints = np.zeros(self.runs, np.intp)
        self.hears_many = config.parameters["reference"] == SIGNIFICANT
        self._columns = np.arange(self.runs)
        self._reference_tie_breaker = TieBreaker(
            self.arms, config.random_source, "reference", config.random_ties
        )

    @classmethod
    def outline_for(cls, parameters: Mapping[str, Value]) -> tuple[Rule, ...]:
        if parameters["reference"] == MOST_PULLED:
            return cls.outline
        lead = Rule("Reference", "Of the arms with an even share of pulls, take the best.")
        return lead, *cls.outline[1:]

    def narrow(self, t: int, index: Floats) -> Floats:
        if self.hears_many and t > 1:
            significant, round_off = self._significant(t), self.problem.round_off(t)
            means = np.where(significant, self.means, -np.inf)
            self.reference = self._reference_tie_breaker.highest(means, t, round_off)
            cell = self.reference * self.runs + self._columns
            self.candidates = self._least_ceilings(significant) >= means.take(cell) - round_off
        else:
            self.reference = self._reference_tie_breaker.highest(self.pulls, t, tolerance=0)
            cell = self.reference * self.runs + self._columns
            self.candidates = self.could_match(cell, t)
        self.candidates.ravel()[cell] = True
        return np.where(self.candidates, index, -np.inf)

    def _significant(self, t: int) -> Flags:
        return self.pulls >= (t - 1) / self.arms

    def _least_ceilings(self, sources: Flags) -> Floats:
        """Each arm's least mean pseudo-reward by the pulls of any of `sources`, (arms, runs)."""
        runs, arms = np.nonzero(sources.T)
        starts = np.searchsorted(runs, self._columns)
        least = np.minimum.reduceat(self._pseudo_means(arms, runs), starts)
        return np.ascontiguousarray(least.T)

    def _pseudo_means(self, arms: Ints, runs: Ints) -> Floats:
        """A row for each arm and run. From its own pulls, an arm has its mean."""
        cells = arms * self.runs + runs
        rows: Floats = self.pseudo_totals.take(cells, axis=0) / self.pulls.take(cells)[:, None]
        rows[np.arange(len(cells)), arms] = self.means.take(cells)
        return rows

    def standing(self) -> bytes:
        return super().standing() + self.reference.tobytes()

    def comparisons(self, t: int, arm: int) -> Iterable[tuple[float, float]]:
        yield from super().comparisons(t, arm)
        if not self.candidates.all():
            ceilings, _ = self._ceilings(t)
            yield ceilings[~self.candidates[:, 0]].max(), self.means[self.reference[0], 0]
        if self.hears_many and t > 1:
            yield from self._leading(t).comparisons()

    def explain(self, t: int, arm: int, fmt: NumberFormat) -> list[Step]:
        # The index policy that this filter is mixed into comes next in line.
        pull = super().explain(t, arm, fmt)[-1]  # type: ignore[safe-super]
        if t == 1:
            start = self.scene(fmt)
            scene = replace(pull.scene, statuses=(COMPETITIVE,) * self.arms)
            return [
                Step("Reference", "None yet: nothing has been pulled.", start),
                Step("Rule out", "No evidence yet, so every arm stays.", start),
                replace(pull, scene=scene),
            ]
        reference = int(self.reference[0])
        name, mean = self.names[reference], float(self.observed_means()[reference])
        ceilings, witnesses = self._ceilings(t)
        ceilings += self.problem.origin
        ceilings[reference] = np.nan
        statuses = [COMPETITIVE if stays else RULED_OUT for stays in self.candidates[:, 0]]
        statuses[reference] = lead = LEADER if self.hears_many else REFERENCE
        chosen = replace(
            self.scene(fmt, {reference: lead}),
            line=Line(f"{name}’s mean", mean, reference),
        )
        whose = "any significant arm" if self.hears_many else name
        judged = replace(
            chosen,
            statuses=tuple(statuses),
            ceilings=Marks("at best", ceilings),
            caption=f"mean pseudo-reward φ̂: the most it can average, by {whose}’s pulls",
        )
        scored = replace(
            judged, upper=pull.scene.upper, samples=pull.scene.samples, beliefs=pull.scene.beliefs
        )
        return [
            Step("Reference", self._why_the_reference(t, fmt(mean)), chosen),
            Step("Rule out", self._verdicts(ceilings, witnesses, mean, fmt), judged),
            Step(f"{pull.title} left", pull.text, scored),
        ]

    def _leading(self, t: int) -> Ranking:
        means = np.where(self._significant(t), self.means, -np.inf)
        return Ranking(self, means[:, 0], int(self.reference[0]), self.problem.round_off(t))

    def _why_the_reference(self, t: int, mean: str) -> str:
        reference = int(self.reference[0])
        name = self.names[reference]
        if not self.hears_many:
            tie = Ranking(self, self.pulls[:, 0], reference, 0).tie()
            most = f"{name} is the most pulled ({self.pulls[reference, 0]:,.0f})."
            return f"{most}\n{tie or f'Its mean is {mean}.'}"
        significant = list_arms(self.names, np.flatnonzero(self._significant(t)).tolist())
        share = math.ceil((t - 1) / self.arms)
        lead = self._leading(t).tie() or f"{name} leads with {mean}."
        return f"Significant ({share:,}+ pulls): {significant}.\n{lead}"

    def _ceilings(self, t: int) -> tuple[Floats, Ints]:
        """The most that each arm can average, and the arm whose pulls say so."""
        sources = np.flatnonzero(self._significant(t)) if self.hears_many else self.reference
        rows = self._pseudo_means(sources, np.zeros_like(sources))
        return rows.min(axis=0), sources[rows.argmin(axis=0)]

    def _verdicts(self, ceilings: Floats, witnesses: Ints, mean: float, fmt: NumberFormat) -> str:
        others = np.argsort(ceilings, kind="stable")[:-1].tolist()
        out = [arm for arm in others if not self.candidates[arm, 0]]
        stay = others[len(out) :]

        def verdict(arm: int) -> str:
            name, ceiling, witness = self.names[arm], fmt(ceilings[arm]), witnesses[arm]
            if arm not in out:
                return f"{name} stays: {ceiling} ≥ {fmt(mean)}."
            source = f"by {self.names[witness]}," if self.hears_many else "at best"
            source = "its own mean" if witness == arm else source
            return f"{name}: {source} {ceiling} < {fmt(mean)}."

        if len(others) <= 2:
            return "\n".join(map(verdict, others)) or "There is no other arm."
        if not out:
            return f"None is out. The nearest:\n{verdict(stay[0])}"
        return f"{counted(len(out), 'arm')} out. The nearest:\n{verdict(out[-1])}"
