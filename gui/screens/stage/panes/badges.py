"""An arm's status as a sign and in words, in as much room as its column has."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from banditorium.engine.explain.scene import Status, Tone

from ....widgets.pen import CENTRE, Pen
from .machine_state import SIGNS

_ONE_LINE_EMS, _TWO_LINES_EMS = 11.0, 6.5


class Badges:
    def __init__(self, em: int, column: float) -> None:
        self.width = min(column - 0.2 * em, 12 * em)
        self._lines = 2 if _TWO_LINES_EMS * em <= column < _ONE_LINE_EMS * em else 1
        self.needs_key = column < _TWO_LINES_EMS * em
        self.height = (0.45 + 1.1 * self._lines) * em
        self.room = self.height + 1.35 * em * self.needs_key

    def draw(self, pen: Pen, status: Status, x: float, top: float) -> None:
        sign, width = SIGNS[status.tone], self.width
        em, palette, font = pen.em, pen.palette, pen.face(bold=True)
        fill = {Tone.LEAD: palette.glow, Tone.IN: palette.good}.get(status.tone, palette.track)
        ink = palette.text if status.tone in (Tone.LEAD, Tone.IN) else palette.quiet
        pen.box(QRectF(x - width / 2, top, width, self.height), fill, 0.77 * em)
        room = width - 0.2 * em
        lines = font.wrap(f"{sign} {status.words}", room, self._lines)
        if self.needs_key or not font.holds(f"{sign} {status.words}", room, self._lines):
            lines = [font.fit((f"{sign} {status.short}", sign), room)]
        for row, line in enumerate(lines):
            y = top + self.height / 2 + (row - (len(lines) - 1) / 2) * 1.1 * em
            pen.text(line, x, y, CENTRE, ink, bold=True)


def draw_key(pen: Pen, statuses: Sequence[Status | None], x: float, y: float, room: float) -> None:
    """A legend for badges that show only a sign: what each means, and how many arms have it."""
    by_tone = {tone: [s for s in statuses if s and s.tone is tone] for tone in Tone}
    parts = [
        f"{SIGNS[tone]} {same[0].words if len(set(same)) == 1 else same[0].short} ({len(same)})"
        for tone, same in by_tone.items()
        if same
    ]
    uncounted = [part.rpartition(" ")[0] for part in parts]
    wordings = (
        "     ".join(parts),
        "  ".join(parts),
        "  ".join(uncounted),
        "  ".join(f"{SIGNS[t]} {s[0].short}" for t, s in by_tone.items() if s),
    )
    pen.text(wordings, x, y, colour=pen.palette.quiet, room=room)
