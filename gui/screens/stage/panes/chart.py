"""A scene's marks and labels, a column per arm on one axis."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF

from banditorium.engine.core.axis_scale import Scale
from banditorium.engine.explain.scene import Densities, Marks, Tone

from ....axis_scale import abridge
from ....models.frame import Frame
from ....widgets.arm_labels import axis_tags
from ....widgets.pen import CENTRE, LEFT, RIGHT, Pen, Point, polygon
from ....widgets.theme import INK, YELLOW, mix
from .label_layout import (
    ABOVE,
    BELOW,
    FAR_ABOVE,
    FAR_BELOW,
    TO_THE_LEFT,
    TO_THE_RIGHT,
    LabelLayout,
    Spot,
)
from .machines import MOST_MACHINES

_WORDY_COLUMN_EMS, _CRAMPED_COLUMN_EMS = 11.5, 6.5


class Chart:
    def __init__(self, pen: Pen, area: QRectF, scale: Scale, frame: Frame, pane: QRectF) -> None:
        """Marks stay inside `area`. Labels can reach a little past it, within the `pane`."""
        self.pen, self.area, self.scale, self.frame = pen, area, scale, frame
        self.scene = frame.scene
        self.arms = len(frame.names)
        em = pen.em
        self.column = area.width() / self.arms
        self.wordy = self.column >= _WORDY_COLUMN_EMS * em
        self.half_bar = min(0.75 * em, max(0.13 * self.column, min(0.3 * self.column, 0.3 * em)))
        self.radius = min(0.42 * em, max(0.36 * self.column, 2))
        below = (0.9 if self.arms > MOST_MACHINES else 1.55) * em
        self.labels = LabelLayout(pen, area.adjusted(0, -1.55 * em, 0, below).intersected(pane))
        self.samples = None if frame.fast else self._of_arms_left(self.scene.samples)
        # At speed the count of digits must not change from frame to frame.
        self.fmt = frame.fmt if frame.fast and self.scene.of_rewards else self.scene.fmt
        self.few = self.arms <= MOST_MACHINES
        self.cramped = self.column < _CRAMPED_COLUMN_EMS * em
        last = frame.last_scene
        self._half_posterior = min(
            3 * em, (0.17 if self.wordy else 0.3 if self.few else 0.46) * self.column
        )
        # Diamonds stand beside the bar where there is room, and across from any sample.
        beside = -self._half_posterior if last.posteriors else min(2.3 * em, 0.42 * self.column)
        self._diamond_aside, self._sample_aside = beside * self.few, self._half_posterior * self.few
        self._middle = 0.3 if last.diamonds and self._diamond_aside > 0 and not self.wordy else 0.5
        self._only_means = not (last.upper or last.posteriors)

    def draw(self) -> None:
        self._draw_axis()
        for arm in range(self.arms):
            self._draw_spread(arm)
        for arm in range(self.arms):
            self._draw_points(arm)
        self._label()
        self._draw_line()

    def x(self, arm: int) -> float:
        return self.area.left() + (arm + self._middle) * self.column

    def y(self, value: float) -> float:
        return self.area.bottom() - min(max(self.scale.share(value), 0), 1) * self.area.height()

    def _faded(self, arm: int) -> bool:
        status = self.frame.statuses[arm]
        return status is not None and status.tone is Tone.OUT

    def _of_arms_left(self, marks: Marks | None) -> Marks | None:
        out = [self._faded(arm) for arm in range(self.arms)]
        return marks and replace(marks, values=np.where(out, np.nan, marks.values))

    def _abridged(self, words: str, value: float) -> tuple[str, str]:
        problem = self.frame.scenario.bandit.problem
        return abridge(words, value, problem) if self.scene.of_rewards else (words, words)

    def _tint(self, arm: int, strength: float) -> str:
        strength *= 0.42 if self._faded(arm) else 1
        return mix(self.pen.palette.card, self.pen.theme.arm(arm), strength)

    def _draw_axis(self) -> None:
        pen, area = self.pen, self.area
        for value, words in self.scale.ticks():
            y = self.y(value)
            pen.fill(QRectF(area.left(), y, area.width(), 1), pen.palette.track)
            x, wordings = area.left() - 0.35 * pen.em, (self._abridged(words, value)[0], "")
            pen.text(wordings, x, y, RIGHT, pen.palette.quiet, room=x)
        if not self.few:
            font = pen.face()
            for arm, tag in axis_tags(self.frame.names, font, self.column, 2.4 * pen.em).items():
                x = min(self.x(arm), area.right() + 0.3 * pen.em - font.width(tag) / 2)
                pen.text(tag, x, area.bottom() + 1.45 * pen.em, CENTRE, pen.palette.quiet)
            if self.frame.pulled is not None:
                left = self.x(self.frame.pulled) - self.column / 2
                pen.fill(
                    QRectF(left, area.top(), max(self.column, 2), area.height()), pen.palette.glow
                )

    def _draw_spread(self, arm: int) -> None:
        """The confidence bar, or the posterior."""
        pen, scene, x, half = self.pen, self.scene, self.x(arm), self.half_bar
        if scene.posteriors:
            self._draw_posterior(arm, scene.posteriors)
        if self._only_means and (mean := self._at(scene.means, arm)):
            stem = QRectF(x - half, mean[1], 2 * half, self.y(0) - mean[1]).normalized()
            pen.fill(stem, self._tint(arm, 0.3))
            self.labels.keep_clear((x, stem.center().y()), half, stem.height() / 2)
        if not scene.upper or math.isnan(top := scene.upper.values[arm]):
            return
        foot = (scene.lower or scene.means).values[arm]
        high, low = self.y(top), self.area.bottom() if math.isnan(foot) else self.y(foot)
        endless = self.scale.share(top) > 1 + 1e-9
        pen.fill(
            QRectF(x - half, high, 2 * half, low - high), self._tint(arm, 0.14 if endless else 0.3)
        )
        colour, reach = self._tint(arm, 1), 1.25 * half
        if endless:
            pen.shape(
                ((x - reach, high + reach), (x, high - 0.2 * reach), (x + reach, high + reach)),
                colour,
            )
            return
        for y in (high, low) if scene.lower else (high,):
            pen.fill(QRectF(x - reach, y - 0.11 * pen.em, 2 * reach, 0.22 * pen.em), colour)
            self.labels.keep_clear((x, y), reach, 0.1 * pen.em)

    def _draw_posterior(self, arm: int, posteriors: Densities) -> None:
        values = posteriors.values[arm]
        if np.isnan(values[0]):
            return
        scale, area = self.scale, self.area
        shares = np.clip((values - scale.low) / (scale.high - scale.low), 0, 1)
        ys = area.bottom() - shares * area.height()
        widths = posteriors.heights[arm] * self._half_posterior
        outline = polygon(self.x(arm) + np.append(widths, -widths[::-1]), np.append(ys, ys[::-1]))
        self.pen.shape(outline, self._tint(arm, 0.38))

    def _draw_line(self) -> None:
        """The dashed reference line, with gaps where marks and labels are."""
        if line := self.scene.line:
            em, y, colour = self.pen.em, self.y(line.value), self.pen.theme.arm(line.arm)
            taken = self.labels.taken_at(y)
            for x in np.arange(self.area.left(), self.area.right() - 0.5 * em, 0.8 * em).tolist():
                if not any(left < x + 0.25 * em < right for left, right in taken):
                    self.pen.fill(QRectF(x, y - 0.06 * em, 0.5 * em, 0.12 * em), colour)

    def _draw_points(self, arm: int) -> None:
        pen, scene, x, radius = self.pen, self.scene, self.x(arm), self.radius
        if self.frame.truth and scene.of_rewards:
            y, reach = (
                self.y(self.frame.truth.means[arm]),
                min(2 * self.half_bar, 0.45 * self.column),
            )
            pen.fill(
                QRectF(x - reach, y - 0.08 * pen.em, 2 * reach, 0.16 * pen.em), pen.palette.truth
            )
            self.labels.keep_clear((x, y), reach, 0)
        if at := self._at(scene.means, arm):
            pen.dot(at, radius, pen.theme.arm(arm))
            self.labels.keep_clear(at, radius, radius)
        if at := self._at(scene.diamonds, arm, self._diamond_aside):
            pen.diamond(at, 1.1 * radius, YELLOW, INK)
            self.labels.keep_clear(at, 0.8 * radius, 0.8 * radius)
        if at := self._at(self.samples, arm, self._sample_aside):
            won, ink = arm == self.frame.pulled, pen.palette.text
            if self.few:
                pen.line(
                    (x - self._half_posterior, at[1]), at, ink, (0.15 if won else 0.07) * pen.em
                )
                self.labels.keep_clear((x, at[1]), self._half_posterior, 0)
            pen.dot(at, 0.85 * radius, YELLOW if won else pen.palette.card, ink, 0.25 * radius)
            self.labels.keep_clear(at, radius, radius)

    def _at(self, marks: Marks | None, arm: int, aside: float = 0.0) -> Point | None:
        if marks is None or math.isnan(marks.values[arm]):
            return None
        return self.x(arm) + aside, self.y(marks.values[arm])

    def _label(self) -> None:
        frame, scene, palette, line = self.frame, self.scene, self.pen.palette, self.scene.line
        chosen = [] if frame.pulled is None else [frame.pulled]
        arms = chosen + [arm for arm in range(self.arms) if self.few and arm not in chosen]
        left, right = (TO_THE_LEFT, TO_THE_RIGHT) if self.wordy else ((), ())
        if line and self.wordy:
            self.labels.keep_clear((0, self.y(line.value)), math.inf, 0)
        beside = ((0.8, 0, LEFT),) * self.wordy
        if self._diamond_aside < 0:
            spots = (*((-0.8, 0, RIGHT),) * self.wordy, *left, ABOVE, BELOW)
        else:
            spots = (*right, *beside, ABOVE, BELOW)
        # Once indices or samples crowd a narrow column, only ruled-out arms label their diamond.
        crowded = self.cramped and (self.samples or scene.upper)
        judged = [arm for arm in arms if self._faded(arm) or not crowded]
        self._label_marks(scene.diamonds, judged, spots, palette.text, self._diamond_aside)
        self._label_marks(scene.upper, arms, (ABOVE, *left[::-1], *right, FAR_ABOVE), decides=True)
        self._label_marks(
            self.samples, arms, (*beside, *right, ABOVE, BELOW), None, self._sample_aside, True
        )
        self._label_marks(scene.lower, arms, (BELOW, *right))
        if self._only_means:
            self._label_marks(
                scene.means, arms, (ABOVE, BELOW, *left, *right, FAR_ABOVE), decides=True
            )
        elif not (self.cramped or (scene.posteriors and scene.diamonds)):
            beside = ((-self._half_posterior / self.pen.em - 0.3, 0, RIGHT),) * (
                self.wordy and scene.posteriors is not None
            )
            past_the_line = ((-0.95, 1.15, RIGHT), (-0.95, -1.15, RIGHT)) * self.wordy
            spots = *beside, *left, *past_the_line, BELOW, ABOVE, *TO_THE_LEFT, FAR_BELOW
            self._label_marks(scene.means, arms, spots)
        if line and self.wordy:
            y, colour = self.y(line.value), self.pen.theme.arm_text(line.arm)
            for x, align in ((self.area.right(), RIGHT), (self.area.left(), LEFT)):
                spots = (0, -0.75, align), (0, 0.8, align)
                if self.labels.place((line.label,), (x, y), spots, colour, bold=True):
                    break

    def _label_marks(
        self,
        marks: Marks | None,
        arms: Sequence[int],
        spots: Sequence[Spot],
        colour: str | None = None,
        aside: float = 0.0,
        decides: bool = False,
    ) -> None:
        palette = self.pen.palette
        for arm in arms:
            if marks and (at := self._at(marks, arm, aside)):
                number = self._abridged(self.fmt(marks.values[arm]), marks.values[arm])[0]
                spelt = f"{marks.label} {number}"
                fits = (
                    self.wordy
                    or not self.few
                    or (not aside and self.pen.face(True).width(spelt) < self.column - self.pen.em)
                )
                ink = colour or (
                    palette.text if decides and not self._faded(arm) else palette.quiet
                )
                bold = colour is not None or (decides and arm == self.frame.pulled)
                self.labels.place((spelt, number) if fits else (number,), at, spots, ink, bold)
