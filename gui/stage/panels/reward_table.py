"""The reward table, lit to show where each pseudo-reward comes from."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QWidget

from engine.arrays import Flags
from engine.bandits import Table
from engine.figures import plain

from ...kit.pen import CENTRE, Pen
from ...pictures.heading import draw_heading
from ...pictures.states import states_to_show
from ..frame import Frame
from .grid import LOOSEST_ROW_EMS, Grid
from .panel import arm_wordings
from .picture import Inference

_SAMPLED_STATES = 40


class RewardTable(Inference):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Reward table")
        self._first_row = 0

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._first_row = max(0, self._first_row - int(np.sign(event.angleDelta().y())))
        self.update()

    def draw_frame(self, pen: Pen, area: QRectF, frame: Frame) -> None:
        table, palette = frame.scenario.bandit, pen.palette
        if not isinstance(table, Table):
            return
        area = draw_heading(
            pen, area, self.heading(frame, "What each arm pays in each hidden state")
        )
        extra_rows = 2 if frame.truth else 1
        longest = max(len(frame.plain(r)) for r in table.rewards[:, :_SAMPLED_STATES][:10].flat)
        width = 0.6 * max(map(len, frame.names)) + 5 + max(2.4, 0.6 * longest + 0.9) * table.states
        pen = pen.grown_to(area, width, LOOSEST_ROW_EMS * (len(frame.names) + 2))
        em = pen.em
        arms = self._arms(frame, Grid.rows_in(area, em) - extra_rows)
        font = pen.face(bold=True)
        label = min(max(font.width(frame.names[arm]) for arm in arms), 6 * em) + 0.4 * em
        sample = table.rewards[arms, :_SAMPLED_STATES].ravel().tolist()
        cell = max(
            1.9 * em, *(font.width(frame.plain(reward)) + 0.7 * em for reward in set(sample))
        )
        cell = max(
            cell,
            2.4 * em if frame.truth else 0,
            min(font.width(table.state_name(table.states - 1)) + 0.4 * em, 4.5 * em),
        )
        roomy = area.width() - label - 7.6 * em >= cell * table.states
        result = 7.6 * em if roomy else max(3.8 * em, cell)
        fits, sources = _explain(frame, table, arms)
        drawn = [int(frame.learnt.outcome[0])] if frame.truth and frame.learnt else []
        room = int((area.width() - label - result) / cell)
        states = states_to_show(
            table.states, [*drawn, *sources.values()], np.flatnonzero(fits), room
        )
        note = _omissions(table, arms, states)
        if note and len(arms) > Grid.rows_in(area, em) - extra_rows - 1:
            arms = self._arms(frame, len(arms) - 1)
            note = _omissions(table, arms, states)
        grid = Grid(area, em, len(arms) + extra_rows + bool(note), len(states), label, result)
        last_row = len(arms) + extra_rows - 1

        for column, state in enumerate(states):
            strip = grid.cell(0, column).united(grid.cell(last_row, column)).adjusted(2, 0, -2, 0)
            if fits[state]:
                pen.box(strip, palette.glow, 0.4 * em)
            if state in drawn:
                pen.box(strip, None, 0.4 * em, palette.truth, 0.12 * em)
            colour = palette.truth if state in drawn else palette.quiet
            grid.write(
                pen, (table.state_name(state), str(state + 1)), 0, column, colour, state in drawn
            )
            if frame.truth:
                chance = table.probabilities[state]
                grid.write(pen, (plain(chance), f"{chance:.2f}"), last_row, column, palette.truth)
        if frame.truth:
            grid.write_label(pen, "P(x)", last_row, palette.truth)
        pen.text(
            ("pseudo-reward", "at most"), grid.end_x, grid.y(0), CENTRE, palette.quiet, room=result
        )
        for row, arm in enumerate(arms, start=1):
            colour = pen.look.arm_text(arm)
            grid.write_label(pen, arm_wordings(frame.names, arm), row, colour)
            for column, state in enumerate(states):
                marked = sources.get(arm) == state
                if marked:
                    box = grid.cell(row, column)
                    height = min(box.height() - 1, 1.9 * em)
                    width = max(
                        height, font.width(frame.plain(table.rewards[arm, state])) + 0.5 * em
                    )
                    ring = QRectF(0, 0, width, height)
                    ring.moveCenter(box.center())
                    pen.box(ring, None, height / 2, pen.look.arm(arm), 0.11 * em)
                ink = palette.text if fits[state] or not frame.learnt else palette.quiet
                bold = marked or (fits[state] and arm == frame.pulled)
                grid.write(
                    pen, frame.plain(table.rewards[arm, state]), row, column, ink, bool(bold)
                )
            if frame.learnt and arm == frame.pulled:
                pen.text(
                    ("observed", "seen"),
                    grid.end_x,
                    grid.y(row),
                    CENTRE,
                    palette.quiet,
                    room=result,
                )
            elif frame.learnt:
                value = frame.plain(frame.learnt.pseudo_rewards[arm])
                pen.text(value, grid.end_x, grid.y(row), CENTRE, colour, bold=True, room=result)
        pen.text(note, area.left(), grid.y(last_row + 1), colour=palette.quiet, room=area.width())

    def _arms(self, frame: Frame, room: int) -> list[int]:
        """The rows that fit, from where the wheel has scrolled to, the pulled arm among them."""
        count, room = len(frame.names), max(room, 1)
        self._first_row = max(0, min(self._first_row, count - room))
        arms = list(range(self._first_row, min(count, self._first_row + room)))
        if frame.pulled is not None and frame.pulled not in arms:
            arms[0 if frame.pulled < arms[0] else -1] = frame.pulled
        return arms


def _explain(frame: Frame, table: Table, arms: list[int]) -> tuple[Flags, dict[int, int]]:
    """The states that fit the reward, and for each other arm the one where it pays most."""
    if not frame.learnt:
        return np.zeros(table.states, bool), {}
    fits = table.fitting_states(frame.learnt.outcome, frame.learnt.arm)
    fitting = np.flatnonzero(fits)
    others = (arm for arm in arms if arm != frame.learnt.arm)
    return fits, {arm: int(fitting[table.rewards[arm, fitting].argmax()]) for arm in others}


def _omissions(table: Table, arms: list[int], states: list[int]) -> str:
    shown = ((len(arms), table.rules.arms, "arms (scroll)"), (len(states), table.states, "states"))
    return ", ".join(f"{some} of {every:,} {what}" for some, every, what in shown if some < every)
