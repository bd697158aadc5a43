"""The row of slot machines, or the grid of tiles."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from engine.bandits import Table

from ...kit.pen import CENTRE, RIGHT, Pen
from ..frame import Frame
from ..playhead import PULL
from .badges import Badges, draw_key
from .cabinet import LEVER_SHARE, draw_machine, draw_tile, reel_window
from .machine_face import at_most, describe, face_of, truth_of
from .panel import AXIS_EMS, Panel

MOST_MACHINES = 10
_TRUTH_LINE_EMS = 1.2
_WORDY_MACHINE_EMS, _LEAST_EMS = 4.0, 4.8
_SYMBOLS = 9


class Machines(Panel):
    clicked = Signal(int)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Slot machines")
        self.bodies: list[QRectF] = []
        self._fitted = 1, False

    def depends_on(self, frame: Frame) -> tuple[object, ...]:
        return *super().depends_on(frame), frame.progress, frame.statuses

    def is_lit(self, frame: Frame) -> bool:
        return frame.steps_left == PULL

    def tip(self, at: QPointF) -> str:
        arm = self._arm_at(at)
        return describe(self.frame, arm) if self.frame and arm is not None else ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (arm := self._arm_at(event.position())) is not None:
            self.clicked.emit(arm)

    def draw_frame(self, pen: Pen, area: QRectF, frame: Frame) -> None:
        if len(frame.names) > MOST_MACHINES:
            self._draw_tiles(pen, area, frame)
        else:
            self._draw_machines(pen, area, frame)

    def make_room(self, arms: int, truth_shown: bool) -> None:
        """Ask for the least height at which a machine's words stay apart."""
        self._fitted = arms, truth_shown
        tiles = arms > MOST_MACHINES
        least = 0 if tiles else self._room_around(arms, truth_shown) + self.look.px(_LEAST_EMS)
        self.setMinimumHeight(round(least))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.make_room(*self._fitted)

    def _badges(self, arms: int) -> Badges:
        return Badges(self.look.em, (self.width() - self.look.px(AXIS_EMS + 0.3)) / arms)

    def _room_around(self, arms: int, truth_shown: bool) -> float:
        return self.look.px(1.45 + 2 * _TRUTH_LINE_EMS * truth_shown) + self._badges(arms).room

    def _arm_at(self, at: QPointF) -> int | None:
        reach = LEVER_SHARE if len(self.bodies) <= MOST_MACHINES else 0
        boxes = (body.adjusted(0, 0, reach * body.width(), 0) for body in self.bodies)
        return next((arm for arm, box in enumerate(boxes) if box.contains(at)), None)

    def _draw_machines(self, pen: Pen, area: QRectF, frame: Frame) -> None:
        em, arms = pen.em, len(frame.names)
        badges = self._badges(arms)
        column, room = badges.column, area.height() - self._room_around(arms, bool(frame.truth))
        width = round(min(column / (1.06 + LEVER_SHARE), 1.18 * room, 17 * em))
        height = round(min(room, max(1.1 * width, 5.8 * em)))
        top = round(0.6 * em + (room - height) / 2)
        # The lever needs the room on the right, when there is little to spare.
        shift = max(0, (0.5 + LEVER_SHARE) * width - column / 2)
        centres = [AXIS_EMS * em + (arm + 0.5) * column for arm in range(arms)]
        self.bodies = [QRectF(round(x - width / 2 - shift), top, width, height) for x in centres]
        symbols = _symbols(frame) if frame.progress < 1 else ()
        for arm, body in enumerate(self.bodies):
            face = face_of(frame, arm)
            if width < _WORDY_MACHINE_EMS * em:
                face = face.without_words()
            draw_machine(pen, body, face, symbols)
            x, y = body.center().x(), body.bottom() + 0.55 * em
            if face.status:
                badges.draw(pen, face.status, x, y)
            for line, words in enumerate(truth_of(frame, arm)):
                below = y + badges.height + (line + 0.65) * _TRUTH_LINE_EMS * em
                pen.text(
                    words,
                    x,
                    below,
                    CENTRE,
                    pen.palette.truth,
                    bold=bool(line),
                    room=column - 0.5 * em,
                )
        if badges.needs_key:
            _draw_keys(
                pen,
                frame,
                0.6 * em,
                area.bottom() - 0.65 * em,
                area.width() - em,
                "",
                "✓ competitive",
            )
        if frame.learnt and frame.shows_pseudo_rewards and frame.progress < 1:
            self._draw_flight(pen, frame, frame.learnt.arm)

    def _draw_flight(self, pen: Pen, frame: Frame, source: int) -> None:
        """Pseudo-rewards on their way from the machine that was pulled."""
        assert frame.moment
        em, along = pen.em, (1 - math.cos(math.pi * frame.progress)) / 2
        start = reel_window(self.bodies[source], em).center()
        for arm, body in enumerate(self.bodies):
            if arm != source:
                words = at_most(frame, frame.moment.pseudo_rewards[arm])[0]
                x = start.x() + (body.center().x() - start.x()) * along
                y = start.y() - 0.3 * body.height() * math.sin(math.pi * along)
                width = pen.face(True, 1.2).width(words) + em
                token = QRectF(x - width / 2, y - 0.95 * em, width, 1.9 * em)
                pen.box(token, pen.palette.glow, 0.95 * em, pen.palette.gold, 0.1 * em)
                pen.text(words, x, y, CENTRE, bold=True, size=1.2)

    def _draw_tiles(self, pen: Pen, area: QRectF, frame: Frame) -> None:
        em, arms = pen.em, len(frame.names)
        area = area.adjusted(0.4 * em, 0.3 * em, -0.4 * em, -1.7 * em)

        def size(columns: int) -> tuple[float, float]:
            return area.width() / columns, min(area.height() / math.ceil(arms / columns), 4.2 * em)

        columns = max(range(1, arms + 1), key=lambda n: min(size(n)[0] / 1.15, size(n)[1]))
        width, height = size(columns)
        self.bodies = [
            QRectF(
                round(area.left() + arm % columns * width),
                round(area.top() + arm // columns * height),
                round(width - 0.22 * em),
                round(height - 0.22 * em),
            )
            for arm in range(arms)
        ]
        for arm in sorted(range(arms), key=lambda arm: arm == frame.pulled):
            draw_tile(pen, self.bodies[arm], face_of(frame, arm))
        if frame.truth:
            self._mark_truth(pen, frame)
        y = self.bodies[-1].bottom() + em
        _draw_keys(pen, frame, area.left(), y, area.width(), "□ best", "● competitive")

    def _mark_truth(self, pen: Pen, frame: Frame) -> None:
        assert frame.truth
        em, colour = pen.em, pen.palette.truth
        for arm in frame.truth.best:
            pen.box(self.bodies[arm], None, 0.3 * em, colour, 0.2 * em)
        for arm in frame.truth.competitive if frame.scenario.bandit.correlated else ():
            corner = self.bodies[arm].right() - 0.1 * em, self.bodies[arm].top() + 0.1 * em
            pen.dot(corner, 0.28 * em, colour, pen.palette.card)


def _draw_keys(
    pen: Pen, frame: Frame, x: float, y: float, room: float, best: str, competitive: str
) -> None:
    if frame.truth:
        signs = filter(None, (best, competitive * frame.scenario.bandit.correlated))
        if words := "  ".join(signs):
            room -= (
                pen.em + pen.text(f"Truly: {words}", x + room, y, RIGHT, pen.palette.truth).width()
            )
    draw_key(pen, frame.statuses, x, y, room)


def _symbols(frame: Frame) -> list[str]:
    """Rewards like the pulled arm's, in an order that depends only on the round."""
    bandit, turns = frame.scenario.bandit, np.arange(_SYMBOLS) + frame.round
    if isinstance(bandit, Table):
        rewards = bandit.rewards[frame.pulled or 0, turns % bandit.states]
    elif bandit.rules.binary:
        rewards = turns % 2
    else:  # spread evenly over the range, by the golden ratio
        rules = bandit.rules
        rewards = rules.origin + rules.low + (rules.high - rules.low) * (turns * 0.618 % 1)
    return [frame.plain(frame.figures.round(reward)) for reward in rewards]
