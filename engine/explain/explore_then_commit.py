"""Explains explore-then-commit."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..core.number_format import NumberFormat, counted
from .explainer import LEARN, Explainer
from .ranking import Ranking
from .scene import Gauge, Marks, OutlineStep, Status, Step, Tone


class ExploreThenCommitExplainer(Explainer):
    candidate_words = "was still in play"
    outline = (
        OutlineStep("Phase", "Explore until every arm has N pulls, then commit."),
        OutlineStep("Pull", "Take the arms in turn; once committed, only the best mean."),
        LEARN,
    )

    @property
    def each(self) -> int:
        return int(self.decision.parameters["pulls"])

    @property
    def exploring(self) -> int:
        return self.each * self.arms

    def comparisons(self) -> Iterable[tuple[float, float]]:
        return self._ranking().comparisons() if self.t > self.exploring else ()

    def steps(self, fmt: NumberFormat) -> list[Step]:
        t, rounds = self.t, self.decision.rounds
        share = min(1.0, self.exploring / rounds)
        parts = (
            (f"Explore for {counted(min(self.exploring, rounds), 'round')}", share),
            ("Commit", 1 - share),
        )
        gauge = Gauge(parts, (t - 0.5) / rounds, f"round {t:,}", by_chance=False)
        return (self._exploring if t <= self.exploring else self._committed)(gauge, fmt)

    def _exploring(self, gauge: Gauge, fmt: NumberFormat) -> list[Step]:
        statuses = dict.fromkeys(range(self.arms), Status(Tone.IN, "Being explored", "In"))
        scene = replace(self.scene(fmt, statuses), gauge=gauge)
        plan = f"{counted(self.arms, 'arm')} × {counted(self.each, 'pull')}"
        commits = self.exploring < self.decision.rounds
        end = f"until round {self.exploring:,}" if commits else "so it never gets to commit"
        turn = f"This is its pull {self.pulls[self.arm] + 1:,.0f} of {self.each:,}."
        return [
            Step("Phase: explore", f"Exploring takes {plan},\n{end}.", scene),
            Step("next in turn", f"{turn}\nThe means play no part yet.", scene),
        ]

    def _committed(self, gauge: Gauge, fmt: NumberFormat) -> list[Step]:
        statuses = dict.fromkeys(range(self.arms), Status(Tone.OUT, "Given up for good", "Out"))
        statuses[self.arm] = Status(Tone.LEAD, "Committed to", "Kept")
        then = self.shown(self.decision["means_then"])
        scene = replace(
            self.scene(fmt, statuses),
            gauge=gauge,
            diamonds=Marks("then", np.where(self.decision["candidates"], then, np.nan)),
            caption=f"its mean at the decision, after round {self.exploring:,}",
        )
        phase = f"Exploring ended with round {self.exploring:,}.\nThe choice is never revisited."
        reason = f"Its mean then was {fmt(then[self.arm])}.\n{self._ranking().margin(fmt)}"
        return [Step("Phase: commit", phase, scene), Step("the one committed to", reason, scene)]

    def _ranking(self) -> Ranking:
        round_off = self.problem.round_off(self.exploring)
        return self.ranking_by(self.decision["means_then"], self.arm, round_off)
