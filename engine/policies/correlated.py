"""The filter that turns an index policy into its correlated version.

The reference is the arm pulled most. Another arm is ruled out, for this round only, if its mean
pseudo-reward from the reference's pulls is strictly below the reference's mean.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import ClassVar

import numpy as np

from ..arrays import Floats, Ints
from ..explanation import Line, Marks, Rule, Status, Step, Tone
from ..figures import Figures, counted
from .index_policy import IndexPolicy
from .policy import Setting
from .ranking import Ranking
from .ties import Picker

REFERENCE = Status(Tone.LEAD, "Most pulled", "Most")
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

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.reference: Ints = np.zeros(self.runs, np.intp)
        self._columns = np.arange(self.runs)
        self._reference_picker = Picker(self.arms, setting.chance, "reference", setting.random_ties)

    def narrow(self, t: int, index: Floats) -> Floats:
        self.reference = self._reference_picker.highest(self.pulls, t, tolerance=0)
        cell = self.reference * self.runs + self._columns
        self.candidates = self.could_match(cell, t)
        self.candidates.ravel()[cell] = True
        return np.where(self.candidates, index, -np.inf)

    def standing(self) -> bytes:
        return super().standing() + self.reference.tobytes()

    def comparisons(self, t: int, arm: int) -> Iterable[tuple[float, float]]:
        yield from super().comparisons(t, arm)
        if not self.candidates.all():
            yield self._ceilings()[~self.candidates[:, 0]].max(), self.means[self.reference[0], 0]

    def explain(self, t: int, arm: int, figures: Figures) -> list[Step]:
        # The index policy that this filter is mixed into comes next in line.
        pull = super().explain(t, arm, figures)[-1]  # type: ignore[safe-super]
        if t == 1:
            start = self.scene(figures)
            scene = replace(pull.scene, statuses=(COMPETITIVE,) * self.arms)
            return [
                Step("Reference", "None yet: nothing has been pulled.", start),
                Step("Rule out", "No evidence yet, so every arm stays.", start),
                replace(pull, scene=scene),
            ]
        reference = int(self.reference[0])
        name, mean = self.names[reference], float(self.observed_means()[reference])
        ceilings = self._ceilings() + self.rules.origin
        ceilings[reference] = np.nan
        statuses = [COMPETITIVE if stays else RULED_OUT for stays in self.candidates[:, 0]]
        statuses[reference] = REFERENCE
        chosen = replace(
            self.scene(figures, {reference: REFERENCE}),
            line=Line(f"{name}’s mean", mean, reference),
        )
        judged = replace(
            chosen,
            statuses=tuple(statuses),
            ceilings=Marks("at best", ceilings),
            caption=f"mean pseudo-reward φ̂: the most it can average, by {name}’s pulls",
        )
        scored = replace(
            judged, upper=pull.scene.upper, samples=pull.scene.samples, beliefs=pull.scene.beliefs
        )
        tie = Ranking(self, self.pulls[:, 0], reference, 0).tie()
        most = f"{name} is the most pulled ({self.pulls[reference, 0]:,.0f})."
        return [
            Step("Reference", f"{most}\n{tie or f'Its mean is {figures(mean)}.'}", chosen),
            Step("Rule out", self._verdicts(ceilings, mean, figures), judged),
            Step(f"{pull.title} left", pull.text, scored),
        ]

    def _ceilings(self) -> Floats:
        reference = self.reference[0]
        ceilings: Floats = self.pseudo_totals[reference] / self.pulls[reference, 0]
        return ceilings

    def _verdicts(self, ceilings: Floats, mean: float, figures: Figures) -> str:
        others = np.argsort(ceilings, kind="stable")[:-1].tolist()
        out = [arm for arm in others if not self.candidates[arm, 0]]
        stay = others[len(out) :]

        def verdict(arm: int) -> str:
            if arm in out:
                return f"{self.names[arm]}: at best {figures(ceilings[arm])} < {figures(mean)}."
            return f"{self.names[arm]} stays: {figures(ceilings[arm])} ≥ {figures(mean)}."

        if len(others) <= 2:
            return "\n".join(map(verdict, others)) or "There is no other arm."
        if not out:
            return f"None is out. The nearest:\n{verdict(stay[0])}"
        return f"{counted(len(out), 'arm')} out. The nearest:\n{verdict(out[-1])}"
