"""The round in words: a card for each step of the algorithm."""

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QWidget

from engine.figures import counted

from ..pen import Pen
from ..theme import mix
from .frame import Frame
from .panel import Panel

_LINE_EMS, _PADDING_EMS, _GAP_EMS = 1.3, 0.7, 0.45
_PULL_WEIGHT = 1.15


class Steps(Panel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "The round in words")

    def background(self) -> str:
        return self.look.palette.page

    def fit_width(self, ems: float) -> None:
        """Narrow cards need more lines, as the words never shrink."""
        lines = 2 if ems >= 76 else 3 if ems >= 55 else 4
        self.setFixedHeight(self.look.px((lines + 1) * _LINE_EMS + 0.9))

    def depends_on(self, frame: Frame) -> tuple[object, ...]:
        return ("fast",) if frame.fast else (*super().depends_on(frame), frame.rivals)

    def draw_frame(self, pen: Pen, area: QRectF, frame: Frame) -> None:
        cards = _cards(frame)
        weights = [_PULL_WEIGHT if index == len(cards) - 2 else 1 for index in range(len(cards))]
        gap = _GAP_EMS * pen.em
        unit, left = (area.width() - gap * (len(cards) - 1)) / sum(weights), 0.0
        for index, (title, text, told) in enumerate(cards):
            card = QRectF(round(left), 0, round(unit * weights[index]), area.height())
            lit = told and index == frame.step
            _draw_card(pen, card.adjusted(1, 1, -1, -1), title, text, told, lit)
            left += unit * weights[index] + gap


def _cards(frame: Frame) -> list[tuple[str, str, bool]]:
    """Each step's title and text, and whether it has happened. The rest are in general terms."""
    happened = frame.moment.steps[: frame.step + 1] if frame.moment and not frame.fast else ()
    cards = [(step.title, step.text, True) for step in happened]
    cards += [(rule.title, rule.text, False) for rule in frame.policy.outline[len(happened) :]]
    if frame.racer.index is None and frame.learnt and not frame.shows_pseudo_rewards:
        cards[-1] = (
            cards[-1][0],
            f"It paid {frame.plain(frame.learnt.reward)}.\n{frame.learnt.change}",
            True,
        )
    cards = [(f"{n}  {title}", text, told) for n, (title, text, told) in enumerate(cards, start=1)]
    if frame.racer.index is None:
        cards.append(("The policies", *_rivals(frame)))
    return cards


def _rivals(frame: Frame) -> tuple[str, bool]:
    if frame.hidden_until:
        return f"Hidden for {counted(frame.hidden_until - frame.rounds_done, 'more round')}.", False
    if not frame.learnt:
        return "They play the same round.", False
    t = frame.round
    ready = [rival for rival in frame.rivals if rival.recording.length >= t]
    pulls = [f"{rival.name}: {frame.names[rival.recording.arms[t - 1]]}." for rival in ready]
    return "\n".join(pulls), True


def _draw_card(pen: Pen, card: QRectF, title: str, text: str, told: bool, lit: bool) -> None:
    em, palette = pen.em, pen.palette
    if lit:
        pen.box(card, mix(palette.glow, palette.card, 0.35), 0.7 * em, palette.gold, 2)
    else:
        pen.box(card.adjusted(-0.5, -0.5, 0.5, 0.5), palette.card, 0.7 * em, palette.border)
    x, y, room = (
        card.left() + _PADDING_EMS * em,
        card.top() + 1.05 * em,
        card.width() - 1.7 * _PADDING_EMS * em,
    )
    pen.text(
        (title, title.rpartition(", ")[0] or title),
        x,
        y,
        colour=palette.quiet,
        bold=True,
        room=room,
    )
    lines = round((card.height() / em - 0.9) / _LINE_EMS) - 1
    for row, line in enumerate(pen.face().wrap(text, room, lines), start=1):
        pen.text(line, x, y + row * _LINE_EMS * em, colour=palette.text if told else palette.quiet)
